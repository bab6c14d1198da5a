# AG News: the section that a news item ran in.
source: {name: fancyzhx/ag_news, test: test, dev: train}
headline: accuracy
state: {article: text}
label: label
numbered_from: 0
labels: {Sci/Tech: science_and_technology}
question: Which section of a newspaper does `article` belong in?
options:
  world: Politics, conflicts and other events at home and abroad.
  sports: Games, athletes, teams and results.
  business: Companies, markets, trade and the economy.
  science_and_technology: Research, space, computing, the internet and devices.
