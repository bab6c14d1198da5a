# Emotion: tweets, each with one of six emotions.
source: {name: dair-ai/emotion, subsets: split, test: test, dev: validation}
headline: accuracy
state: {text: text}
label: label
numbered_from: 0
question: Which emotion does the writer of `text` mainly feel?
options: [sadness, joy, love, anger, fear, surprise]
