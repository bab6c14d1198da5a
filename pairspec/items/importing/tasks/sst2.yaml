# SST-2, as in GLUE. The test split has no labels: import the validation split.
state: sentence
label: label
numbered_from: 0
question: How does the writer of this line feel about the film?
options:
  negative: The writer thinks poorly of it.
  positive: The writer thinks well of it.
