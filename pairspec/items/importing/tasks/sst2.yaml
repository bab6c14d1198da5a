# SST-2. Its test split has no labels, so the validation split is scored.
source: {name: stanfordnlp/sst2, test: validation, dev: train}
headline: accuracy
fields:
  review: {from: sentence, clean: [trim]}
state: {review: review}
label: label
numbered_from: 0
labels: {neg: negative, pos: positive}
question: What is the overall verdict on the film in `review`?
options:
  negative: On balance, the reviewer did not like it.
  positive: On balance, the reviewer liked it.
