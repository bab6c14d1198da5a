# PubMedQA's 1,000 labelled questions. The abstract's conclusion is withheld.
source: {name: qiaojin/PubMedQA, subsets: pqa_labeled, test: train}
headline: accuracy
fields:
  abstract: '{{ context.contexts | join("\n") }}'
state: [question, abstract]
label: final_decision
question: What answer do the findings in `abstract` give to the research question in `question`?
options:
  "yes": The findings bear it out.
  "no": The findings speak against it.
  maybe: The findings are mixed, or hold only under some conditions.
