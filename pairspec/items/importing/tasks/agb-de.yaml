# AGB-DE: clauses from German terms and conditions.
source: {name: d4br4/agb-de, test: test, dev: train}
headline: f1
state: {title: title, clause: text}
type: noul
label: label
question: >-
  `clause` stands under the heading `title` in the standard terms of a German consumer contract.
  Is it likely to be void under German consumer law?
