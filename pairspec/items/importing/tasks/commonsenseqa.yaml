# CommonsenseQA. Its test split has no labels.
source: {name: tau/commonsense_qa, test: validation, dev: train}
headline: accuracy
where: answerKey in choices.label
state: {question: question}
choices: choices
label: answerKey
question: Which choice is the most sensible answer to `question`?
