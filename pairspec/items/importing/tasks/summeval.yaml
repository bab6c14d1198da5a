# SummEval: 16 summaries of each of 100 articles, with the mean of its experts' ratings on four dimensions.
source: {name: mteb/summeval, test: test}
headline: spearman_in_groups
each: [machine_summaries, coherence, consistency, fluency, relevance]
fields:
  document: id
keep: document
state: {source_document: text, summary: machine_summaries}
score_range: [1, 5]
options:
  very_poor: It fails in this throughout.
  poor: It has serious faults in this.
  fair: It has some plain faults in this.
  good: It has only slight faults in this.
  excellent: It has no faults in this.
questions:
  coherence:
    label: coherence
    question: How coherent is `summary`? Its sentences should build on each other and make an ordered whole.
  consistency:
    label: consistency
    question: How consistent is `summary` with `source_document`? It should state only facts that the document supports.
  fluency:
    label: fluency
    question: How fluent is `summary`? Each sentence should be grammatical, well formed and easy to read.
  relevance:
    label: relevance
    question: How relevant is `summary`? It should give the main points of `source_document`, and little else.
