# WinoGrande. Its test split has no labels.
source: {name: allenai/winogrande, subsets: winogrande_xl, test: validation, dev: train}
headline: accuracy
where: answer in [1, 2, '1', '2']
state: {sentence: sentence}
choices: [option1, option2]
label: answer
numbered_from: 1
question: Which choice belongs in the blank, written as _, in `sentence`?
