# Language identification among 20 languages. `labels` holds one code.
source: {name: papluca/language-identification, test: test, dev: validation}
headline: accuracy
state: {text: text}
label: labels
question: Which language is `text` written in?
options:
  ar: Arabic
  bg: Bulgarian
  de: German
  el: Greek
  en: English
  es: Spanish
  fr: French
  hi: Hindi
  it: Italian
  ja: Japanese
  nl: Dutch
  pl: Polish
  pt: Portuguese
  ru: Russian
  sw: Swahili
  th: Thai
  tr: Turkish
  ur: Urdu
  vi: Vietnamese
  zh: Chinese
