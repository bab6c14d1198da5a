# Financial PhraseBank: company news, as an investor would take it.
source: {name: atrost/financial_phrasebank, test: test, dev: validation}
headline: accuracy
state: {sentence: sentence}
label: label
numbered_from: 0
question: To an investor in the company, what kind of news is `sentence`?
options:
  negative: It is likely to push the share price down.
  neutral: It is unlikely to move the share price.
  positive: It is likely to push the share price up.
