# HellaSwag, without WikiHow's markup. Its test split has no labels.
source: {name: Rowan/hellaswag, test: validation, dev: train}
headline: accuracy
fields:
  context:
    from: "{{ activity_label }}: {{ ctx_a }} {{ ctx_b | capitalize }}"
    clean: &without_markup
      - trim
      - {replace: " [title]", with: ". "}
      - {remove_between: ["[", "]"]}
      - {replace: "  ", with: " "}
      - {squeeze: "."}
      - trim
  endings: {from: endings, clean: *without_markup}
state: {context: context}
choices: endings
label: label
numbered_from: 0
question: Which choice is the likeliest way for `context` to go on?
