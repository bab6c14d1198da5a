# LLM-AggreFact: whether a document supports a claim, from 11 sources. It is gated on the hub.
source: {name: lytang/LLM-AggreFact, test: test, dev: dev}
headline: mean_balanced_accuracy
fields:
  source: dataset
keep: source
state: {document: doc, claim: claim}
type: noul
label: label
question: Does `document` support the whole of `claim`?
options:
  "yes": Every part of the claim is stated in the document or follows from it.
  "no": Some part of the claim goes against the document, or is not in it.
