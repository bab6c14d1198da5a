# IMDB film reviews. The unsupervised split has no labels.
state: text
label: label
numbered_from: 0
labels: {neg: negative, pos: positive}
question: What is this reviewer's overall verdict on the film?
options:
  negative: On balance, the reviewer did not like it.
  positive: On balance, the reviewer liked it.
