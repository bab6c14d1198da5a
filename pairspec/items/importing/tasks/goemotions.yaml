# GoEmotions, in its simplified form: each comment lists the numbers of its emotions.
# An option's text completes the question.
source: {name: google-research-datasets/go_emotions, subsets: simplified, test: test, dev: validation}
headline: macro_f1
state: {comment: text}
label: labels
multi_label: true
numbered_from: 0
question: Does the writer of `comment` show {description}?
options:
  - admiration
  - amusement
  - anger
  - annoyance
  - approval
  - caring
  - confusion
  - curiosity
  - desire
  - disappointment
  - disapproval
  - disgust
  - embarrassment
  - excitement
  - fear
  - gratitude
  - grief
  - joy
  - love
  - nervousness
  - optimism
  - pride
  - realization
  - relief
  - remorse
  - sadness
  - surprise
  - {key: neutral, description: no emotion in particular}
