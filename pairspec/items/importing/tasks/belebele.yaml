# Belebele reading comprehension, in any of its languages.
state: [flores_passage, question]
choices: [mc_answer1, mc_answer2, mc_answer3, mc_answer4]
label: correct_answer_num
numbered_from: 1
keep: dialect
question: Going by the passage, which choice answers the question?
