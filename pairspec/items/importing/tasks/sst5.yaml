# SST-5: sentences from film reviews, on five levels.
source: {name: SetFit/sst5, test: test, dev: validation}
headline: accuracy
state: {sentence: text}
label: label
score_range: [0, 4]
question: How does the writer of `sentence` feel about the film?
options:
  very_negative: The writer damns it.
  negative: The writer thinks poorly of it.
  neutral: The writer is neither for it nor against it.
  positive: The writer thinks well of it.
  very_positive: The writer is full of praise.
