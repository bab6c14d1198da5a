# CLINC150 with its out-of-scope requests. The 150 intents are those that the data set names, in its order.
source: {name: clinc/clinc_oos, subsets: plus, test: test, dev: validation}
headline: {metric: accuracy, out_of_scope: oos}
state: {utterance: text}
label: intent
question: What does the speaker of `utterance` want from a virtual assistant?
last_options:
  oos: Out of scope. The request fits no other intent.
