# PAWS: sentences with nearly the same words, which may or may not mean the same.
source: {name: google-research-datasets/paws, subsets: labeled_final, test: test, dev: validation}
headline: accuracy
state: {sentence_1: sentence1, sentence_2: sentence2}
type: noul
label: label
question: Do `sentence_1` and `sentence_2` mean the same?
options:
  "yes": They state the same facts, in whatever order or wording.
  "no": They differ in a fact, such as who did what to whom.
