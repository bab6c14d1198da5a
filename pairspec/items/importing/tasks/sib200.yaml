# SIB-200: the topic of a sentence, in 205 languages and scripts.
source: {name: Davlan/sib200, subsets: all, skip: nqo_Nkoo.zip, test: test, dev: validation}
headline: accuracy
state: {text: text}
label: category
question: What is `text` about? It may be in any language.
options: [science/technology, travel, politics, sports, health, entertainment, geography]
