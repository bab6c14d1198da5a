# MMLU. Each subject is a family; it is a column, or else the name of the configuration.
source: {name: tasksource/mmlu, subsets: all, skip: [all, auxiliary_train], test: test, dev: validation}
headline: accuracy
fields:
  exam: [subject, subset, "{{ 'mmlu' }}"]
  subject: {from: [subject, subset, "{{ '' }}"], clean: [{replace: _, with: " "}]}
family_column: exam
state: [subject, question]
choices: choices
label: answer
numbered_from: 0
question: Which choice is the right answer to `question`, from an exam in `subject`?
