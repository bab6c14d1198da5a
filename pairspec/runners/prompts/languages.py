"""Patterns for how replies in languages other than English introduce, end and retract an answer."""

# These scripts put no space between a word and an option's letter.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"

_ANSWER = (
    "答案|回答|答复|答覆|答|选项|選項|选择|選擇|答え|解答|正解|選択肢?|정답|답변|답|선택|antwort|lösung|réponse|choix|respuesta|"
    "opción|resposta|opção|risposta|opzione|antwoord|svar(?:et)?|vastaus|odpowiedź|odpověď|válasz|răspuns(?:ul)?|"
    "cevap|yanıt|jawaban(?:nya)?|jawapan|jibu|sagot|đáp án|(?:câu )?trả lời|ответ|відповідь|отговор|απάντηση|"
    "الإجابة|الاجابة|الجواب|پاسخ|جواب|ה?תשובה|उत्तर|जवाब|উত্তর|பதில்|సమాధానం|คำตอบ"
)
_QUALIFIER = (
    "最终|最終的?な?|正确|正確|正しい|我的|的|私の|최종|die|meine|richtige|korrekte|endgültige|finale?|la|ma|mi|mia|a|"
    "minha|bonne|correcte|correcta|correta|corretta|giusta|het|juiste|rätt|poprawna|prawidłowa|doğru|yang|benar|akhir|"
    "đúng|правильный|верный|окончательный|итоговый|правильна|η|σωστή|الصحيحة|النهائية|הנכונה|सही|अंतिम"
)
_SO = "所以|因此|故|综上|したがって|よって|따라서|그러므로|donc|por lo tanto|portanto|quindi|dus|итак|поэтому|jadi"
_IS = "是|为|為|应该?是|选|は|은|는|คือ|(?:ist|lautet|est|es|é|è|is|är|er|on|to|adalah|là|это|είναι|هي|هو|היא)\\b|[—–-] "
# The word for "answer" must start its sentence, since an unknown word before it could mean "wrong" or "if".
_NAMED = (
    rf"(?:(?:^|(?<=[.!\n]))[*_#> ]{{0,6}}|(?<![a-z])(?:{_SO}),? ?[*_]{{0,2}})"
    rf"(?:(?:{_QUALIFIER}) ?){{0,3}}(?:{_ANSWER})(?: (?:{_QUALIFIER})){{0,2}}[*_ ]{{0,4}}"
)

HEADING = rf"{_NAMED}[:=]"
PROSE = rf"{_NAMED}(?:{_IS})(?: la(?= \W?(?-i:[A-Z])\b))?[*_ ]{{0,3}}[:,]?|(?:^|(?<=[.!\n])|{_SO})我?[选選][择擇]?"
OPTION = r"(?:opción|opção|opzione|optie|letra|lettre|вариант)\b|选项|選項|選択肢"
ENDS_CLAUSE = (
    r"(?:です|である|입니다|이다|번(?:입니다)?|选项|है)(?=$|[\n.!])|因为|因為|"
    r"(?:weil|denn|parce|porque|perché|omdat|потому)\b"
)
RETRACTION = (
    r"不对|不對|等等|更正|或者?|いや|訂正|または|아니|정정|또는|"
    r"\b(?:nein|moment|warte|oder|non[,.]|attendez|plutôt|ou|espera|perdón|não[,.]|anzi|oppure|нет|или)(?!\w)"
)
