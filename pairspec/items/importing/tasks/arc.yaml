# ARC's school science questions, hard and easy. A row's own letters or digits are its keys.
source: {name: allenai/ai2_arc, subsets: [ARC-Challenge, ARC-Easy], test: test, dev: validation}
headline: accuracy
where: answerKey in choices.label
state: {question: question}
choices: choices
label: answerKey
question: Which choice is the right answer to the science question in `question`?
