# BoolQ, with its `answer` column. For the copy in SuperGLUE, add --label label.
type: noul
state: passage
question_column: question
label: answer
