# The SMS Spam Collection, which has one split.
source: {name: ucirvine/sms_spam, subsets: plain_text, test: train}
headline: f1
fields:
  message: {from: sms, clean: [trim]}
state: {message: message}
type: noul
label: label
labels: {ham: "no", spam: "yes"}
question: Is the text message in `message` spam, such as an unasked-for advertisement or a scam?
