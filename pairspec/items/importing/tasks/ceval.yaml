# C-Eval: Chinese exam questions. Each subject is a family, apart from MMLU's of the same name.
source: {name: ceval/ceval-exam, subsets: all, test: test, dev: val}
headline: accuracy
fields:
  exam: ["ceval-{{ subject }}", "ceval-{{ subset }}", "{{ 'ceval' }}"]
  subject: {from: [subject, subset, "{{ '' }}"], clean: [{replace: _, with: " "}]}
family_column: exam
state: [subject, question]
where: answer in ['A', 'B', 'C', 'D']
choices: [A, B, C, D]
label: answer
question: Which choice is the right answer to `question`, from an exam in `subject`?
