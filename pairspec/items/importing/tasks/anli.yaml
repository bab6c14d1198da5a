# Adversarial NLI, any round.
state: [premise, hypothesis]
label: label
numbered_from: 0
labels: {e: entailment, n: neutral, c: contradiction}
question: Taking the premise as true, what follows about the hypothesis?
options:
  entailment: It must be true.
  neutral: It could be true or false.
  contradiction: It must be false.
