# STS-B. The hub's copy has a `score` from 0 to 1, and GLUE's a `label` from 0 to 5.
source: {name: sentence-transformers/stsb, test: test, dev: validation}
headline: spearman
fields:
  rating: [label, "{{ score * 5 }}"]
state: {sentence_1: sentence1, sentence_2: sentence2}
label: rating
score_range: [0, 5]
question: How close in meaning are `sentence_1` and `sentence_2`?
options:
  unrelated: They have nothing to do with each other.
  same_topic: They share a subject and nothing more.
  some_overlap: They say different things, with a few facts in common.
  similar: They agree in outline, and one differs on or omits something that matters.
  near_same: Only a small detail sets them apart.
  same: Either could replace the other.
