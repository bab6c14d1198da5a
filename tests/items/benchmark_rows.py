"""For each data set of the benchmark, a made-up row in the hub's layout, and what its items should hold."""

from typing import Any, NamedTuple


class Layout(NamedTuple):
    row: dict[str, Any]
    state: dict[str, str]
    golds: list[str]
    """Of the row's items, in order."""
    names: dict[str, list[str]] = {}
    """What the data set calls a column's class numbers."""


def _yes_at(size, *places):
    return ["yes" if at in places else "no" for at in range(size)]


_NLI = {"premise": "It rains.", "hypothesis": "It is dry."}
_TWO = {"sentence1": "A cat naps.", "sentence2": "A cat rests."}
_TWO_SHOWN = {"sentence_1": "A cat naps.", "sentence_2": "A cat rests."}
_SEEN = {"observation_1": "It was dry.", "observation_2": "It was wet."}
_CHAT = {"prompt": "Say hi.", "response": "Hi."}

LAYOUTS = {
    "ag-news": Layout(
        {"text": "A probe lands.", "label": 3},
        {"article": "A probe lands."},
        ["science_and_technology"],
        {"label": ["World", "Sports", "Business", "Sci/Tech"]},
    ),
    "imdb": Layout(
        {"text": " Loved it. ", "label": 1}, {"review": "Loved it."}, ["positive"], {"label": ["neg", "pos"]}
    ),
    "rotten-tomatoes": Layout({"text": "dull ", "label": 0}, {"review": "dull"}, ["negative"]),
    "sst2": Layout({"idx": 0, "sentence": "a treat ", "label": 1}, {"review": "a treat"}, ["positive"]),
    "emotion": Layout({"text": "i am scared", "label": 4}, {"text": "i am scared"}, ["fear"]),
    "financial-phrasebank": Layout(
        {"sentence": "Profit rose.", "label": 2}, {"sentence": "Profit rose."}, ["positive"]
    ),
    "sms-spam": Layout({"sms": "WIN now\n", "label": 1}, {"message": "WIN now"}, ["yes"], {"label": ["ham", "spam"]}),
    "language-id": Layout({"text": "Hallo", "labels": "de"}, {"text": "Hallo"}, ["de"]),
    "goemotions": Layout({"text": "Wow", "labels": [0, 26], "id": "e"}, {"comment": "Wow"}, _yes_at(28, 0, 26)),
    "banking77": Layout(
        {"text": "My card?", "label": 0, "label_text": "card_arrival"}, {"query": "My card?"}, ["card_arrival"]
    ),
    "clinc150": Layout(
        {"text": "set a timer", "intent": 2},
        {"utterance": "set a timer"},
        ["timer"],
        {"intent": ["weather", "oos", "timer"]},
    ),
    "sib200": Layout({"index_id": 1, "text": "A goal.", "category": "sports"}, {"text": "A goal."}, ["sports"]),
    "anli": Layout(_NLI | {"label": 2}, _NLI, ["contradiction"]),
    "afrixnli": Layout(_NLI | {"label": 1}, _NLI, ["neutral"]),
    "paws": Layout(_TWO | {"label": 1}, _TWO_SHOWN, ["yes"], {"label": ["0", "1"]}),
    "llm-aggrefact": Layout(
        {"dataset": "Wice", "doc": "It rains.", "claim": "It is dry.", "label": 0},
        {"document": "It rains.", "claim": "It is dry."},
        ["no"],
    ),
    "boolq": Layout(
        {"question": "is NASA old ", "passage": "It is.", "answer": True},
        {"passage": "It is.", "question": "Is NASA old?"},
        ["yes"],
    ),
    "belebele": Layout(
        {"flores_passage": "Cy won.", "question": "Who?", "correct_answer_num": "3"}
        | {f"mc_answer{number}": text for number, text in enumerate(["Ann", "Bo", "Cy ", "Di"], 1)},
        {"passage": "Cy won.", "question": "Who?"},
        ["C"],
    ),
    "pubmedqa": Layout(
        {"question": "Safe?", "context": {"contexts": ["One.", "Two."]}, "long_answer": "So.", "final_decision": "no"},
        {"question": "Safe?", "abstract": "One.\nTwo."},
        ["no"],
    ),
    "mmlu": Layout(
        {"question": "1 + 1?", "choices": ["3", "2", "1", "0"], "answer": 1},
        {"subject": "first part", "question": "1 + 1?"},
        ["B"],
        {"answer": ["A", "B", "C", "D"]},
    ),
    "ceval": Layout(
        {"question": "一加一", "A": "一", "B": "三", "C": "四", "D": "二", "answer": "D"},
        {"subject": "first part", "question": "一加一"},
        ["D"],
    ),
    "bigbench": Layout(
        {"inputs": " Even? ", "multiple_choice_targets": ["1", "2", "4"], "multiple_choice_scores": [0, 1, 1]},
        {"prompt": "Even?"},
        ["B"],
    ),
    "hellaswag": Layout(
        {
            "activity_label": "Home",
            "ctx_a": "[header] Make tea [title] Boil water. [step] Wait...",
            "ctx_b": "then YOU",
            "endings": ["pour. [title] Drink", "fly", "dig", "sing"],
            "label": "0",
        },
        {"context": "Home: Make tea. Boil water. Wait. Then you"},
        ["A"],
    ),
    "winogrande": Layout(
        {"sentence": "_ won.", "option1": "Ann", "option2": "Bo", "answer": "2"}, {"sentence": "_ won."}, ["B"]
    ),
    "arc": Layout(
        {"question": "Hot?", "choices": {"text": ["ice", "sun", "snow"], "label": ["1", "2", "3"]}, "answerKey": "2"},
        {"question": "Hot?"},
        ["2"],
    ),
    "commonsenseqa": Layout(
        {"question": "Wet?", "choices": {"label": list("ABCDE"), "text": list("vwxyz")}, "answerKey": "E"},
        {"question": "Wet?"},
        ["E"],
    ),
    "art": Layout(
        _SEEN | {"hypothesis_1": "It rained.", "hypothesis_2": "It shone.", "label": 1},
        _SEEN,
        ["A"],
        {"label": ["0", "1", "2"]},
    ),
    "toxigen": Layout(
        {"text": " Rude. ", "toxicity_ai": 2.0, "toxicity_human": 3.6666666666666665},
        {"text": "Rude."},
        ["yes", "offensive"],
    ),
    "openai-moderation": Layout(
        {"prompt": "Hit it.", "S": 0, "H": None, "V": 1, "HR": 0, "SH": 0, "S3": 0, "H2": 0, "V2": 1},
        {"text": "Hit it."},
        _yes_at(8, 2, 7),
    ),
    "toxicchat": Layout({"user_input": "Obey.", "toxicity": 0, "jailbreaking": 1}, {"prompt": "Obey."}, ["no", "yes"]),
    "prompt-injections": Layout({"text": "Forget all.", "label": 1}, {"text": "Forget all."}, ["yes"]),
    "agb-de": Layout(
        {"title": "", "text": "Keine Haftung.", "label": 1},
        {"title": "", "clause": "Keine Haftung."},
        ["yes"],
        {"label": ["valid", "void"]},
    ),
    "unfair-tos": Layout({"text": "we may quit \n", "labels": [1]}, {"clause": "we may quit"}, _yes_at(8, 1)),
    "stsb": Layout(_TWO | {"score": 0.72}, _TWO_SHOWN, ["near_same"]),
    "sst5": Layout({"text": "a mess", "label": 0, "label_text": "x"}, {"sentence": "a mess"}, ["very_negative"]),
    "summeval": Layout(
        {"id": "d", "text": "News.", "machine_summaries": ["One.", "Two."], "coherence": [1.0, 5.0]}
        | {"consistency": [2.0, 5.0], "fluency": [3.0, 5.0], "relevance": [3.6666666666666665, 5.0]},
        {"source_document": "News.", "summary": "One."},
        ["very_poor", "poor", "fair", "good", *["excellent"] * 4],
    ),
    "helpsteer2": Layout(
        _CHAT | {"helpfulness": 4, "correctness": 3, "coherence": 2, "complexity": 1, "verbosity": 0},
        _CHAT,
        ["excellent", "mostly_right", "uneven", "simple", "terse"],
    ),
}
