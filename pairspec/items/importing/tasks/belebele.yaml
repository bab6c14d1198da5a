# Belebele reading comprehension, in 122 languages and scripts.
source: {name: facebook/belebele, subsets: all, test: test}
headline: accuracy
fields:
  dialect: [dialect, subset, "{{ '' }}"]
keep: dialect
state: {passage: flores_passage, question: question}
choices: [mc_answer1, mc_answer2, mc_answer3, mc_answer4]
label: correct_answer_num
numbered_from: 1
question: Going by `passage`, which choice answers `question`?
