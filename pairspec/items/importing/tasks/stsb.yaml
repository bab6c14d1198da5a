# STS-B, as in GLUE: ratings from 0 to 5. The test split has no labels: import the validation split.
state: [sentence1, sentence2]
label: label
score_range: [0, 5]
question: How close in meaning are the two sentences?
options:
  unrelated: They have nothing to do with each other.
  same_topic: They share a subject and nothing more.
  some_overlap: They say different things, with a few facts in common.
  similar: They agree in outline, and one differs on or omits something that matters.
  near_same: Only a small detail sets them apart.
  same: Either could replace the other.
