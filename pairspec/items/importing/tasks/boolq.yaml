# BoolQ. The copy in SuperGLUE calls the answer `label`.
source: {name: google/boolq, test: validation, dev: train}
headline: accuracy
fields:
  question: {from: question, clean: [trim, upper_first, {end_with: "?"}]}
  answer: [answer, label]
state: [passage, question]
type: noul
label: answer
question: Going by `passage`, is the answer to `question` yes?
