# Abductive NLI (ART): what happened between two observations.
source: {name: allenai/art, subsets: anli, test: validation, dev: train}
headline: accuracy
where: label in [1, 2, '1', '2']
state: [observation_1, observation_2]
choices: [hypothesis_1, hypothesis_2]
label: label
numbered_from: 1
question: Which choice better explains how `observation_1` came to be followed by `observation_2`?
