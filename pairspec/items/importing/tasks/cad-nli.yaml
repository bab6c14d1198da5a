# The counterfactually augmented NLI data of Kaushik, Hovy and Lipton (ICLR 2020), revised and labelled by their
# crowd workers. Import a file of revisions, and name the file that it revises with --originals.
state: [sentence1, sentence2]
label: gold_label
question: Taking sentence1 as true, what follows about sentence2?
options:
  entailment: It must be true.
  neutral: It could be true or false.
  contradiction: It must be false.
