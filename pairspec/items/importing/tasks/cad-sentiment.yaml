# The counterfactually augmented film reviews of Kaushik, Hovy and Lipton (ICLR 2020), revised and labelled by their
# crowd workers. Import one of the paired files.
state: Text
label: Sentiment
pair_by: batch_id
question: What is this reviewer's overall verdict on the film?
options:
  negative: On balance, the reviewer did not like it.
  positive: On balance, the reviewer liked it.
