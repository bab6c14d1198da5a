# MMLU. Each subject is a family.
state: question
choices: choices
label: answer
numbered_from: 0
family_column: subject
question: Which choice answers this exam question correctly?
