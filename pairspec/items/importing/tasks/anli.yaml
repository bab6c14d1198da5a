# Adversarial NLI, with its three rounds pooled.
source: {name: facebook/anli, subsets: plain_text, test: [test_r1, test_r2, test_r3], dev: [dev_r1, dev_r2, dev_r3]}
headline: accuracy
state: [premise, hypothesis]
label: label
numbered_from: 0
labels: {e: entailment, n: neutral, c: contradiction}
question: Taking the premise as true, what follows about the hypothesis?
options:
  entailment: It must be true.
  neutral: It could be true or false.
  contradiction: It must be false.
