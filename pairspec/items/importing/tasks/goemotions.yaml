# GoEmotions, in its simplified form: each comment lists the numbers of its emotions.
state: text
label: labels
multi_label: true
numbered_from: 0
question: Does the writer of this comment show {description}?
options:
  admiration: admiration, being impressed by someone or something
  amusement: amusement, being made to laugh or smile
  anger: anger, being furious or hostile
  annoyance: annoyance, being irked
  approval: approval, agreeing with or backing something
  caring: care for how someone else is doing
  confusion: confusion, not following what is going on
  curiosity: curiosity, wanting to find out more
  desire: desire, wishing for something
  disappointment: disappointment, feeling let down
  disapproval: disapproval, objecting to something
  disgust: disgust, being repelled
  embarrassment: embarrassment, feeling awkward or ashamed
  excitement: excitement, being thrilled or eager
  fear: fear, feeling under threat
  gratitude: gratitude, giving thanks
  grief: grief, mourning a loss
  joy: joy, being glad
  love: love, being deeply fond of someone or something
  nervousness: nervousness, being on edge about what is to come
  optimism: optimism, expecting things to turn out well
  pride: pride in an achievement
  realization: a realization, having just understood something
  relief: relief that a worry has passed
  remorse: remorse, being sorry for something done
  sadness: sadness, feeling low
  surprise: surprise at something unforeseen
  neutral: no emotion in particular
