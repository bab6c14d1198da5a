# IMDB film reviews. The unsupervised split has no labels.
source: {name: stanfordnlp/imdb, subsets: plain_text, test: test, dev: train}
headline: accuracy
fields:
  review: {from: text, clean: [trim]}
state: {review: review}
label: label
numbered_from: 0
labels: {neg: negative, pos: positive}
question: What is the overall verdict on the film in `review`?
options:
  negative: On balance, the reviewer did not like it.
  positive: On balance, the reviewer liked it.
