import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairspec.core.config import Config
from pairspec.items.item import Option
from pairspec.runners.models import resolve
from pairspec.runners.prices import list_rates, own_rates
from pairspec.runners.prompts.chat import labels
from pairspec.runners.prompts.markup import plain_text
from pairspec.runners.prompts.replies import find_choice
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import MalformedReply
from tests.runners.conftest import OPTIONS

FOUR = tuple(Option(*entry) for entry in OPTIONS.items())
PROMPT = Prompt("text", "What now?", FOUR)


def read(text, options=FOUR):
    found = find_choice(text, labels(len(options)), options)
    return found and options[found.position].key


@pytest.mark.parametrize(
    ("text", "key"),
    [
        *[(text, "escalate") for text in ("C", " c\n", "(c)", "C.", "**C**", "`C`", '"C"', "[C]", "Option C")],
        *[(text, "escalate") for text in ("Answer: **C**", "ANSWER: $C$", "**Answer:** C", "Answer:\n\nC")],
        *[(text, "escalate") for text in (r"\boxed{C}", r"The answer is \(\boxed{\text{C}}\).", "<answer>C</answer>")],
        *[(text, "escalate") for text in ("escalate", "Escalate.", "C. escalate", "C) Ask a manager.", "escalate (C)")],
        ("The answer is B, as a receipt is missing", "deny"),
        ("The answer is B because A needs a receipt.", "deny"),
        ("The correct option is (B).", "deny"),
        ("I would choose B.", "deny"),
        ("B is correct.", "deny"),
        ("B\n\nA refund needs a receipt.", "deny"),
        ("B. A refund needs a receipt.", "deny"),
        ("A late return is not refunded.\n\nB", "deny"),
        ("Answer: A\nNo, that is day 31.\nAnswer: B", "deny"),
        ("<think>Answer: A</think>\nB", "deny"),
        ("so maybe A</think>B", "deny"),
        ('{"answer": "B"}', "deny"),
        ('```json\n{"reason": "A fails", "label": "B", "key": "deny"}\n```', "deny"),
        ("Answer: A", "refund"),
        ("B. If the receipt were present, the answer would be A.", "deny"),
        ("Answer: B\nIf it were day 30 the answer would be A.", "deny"),
        ("Answer: B, not A.", "deny"),
        ("B. Too late for a refund.", "deny"),
        ("**B** The return is late.", "deny"),
        ("It is not in time, so the answer is B.", "deny"),
        ("deny\n\nThe return is late.", "deny"),
        ("[THINK]Answer: A[/THINK]B", "deny"),
        ("<answer>B</answer><reasoning>A fails</reasoning>", "deny"),
        ("Answer: A, since it is day 30.", "refund"),
    ],
)
def test_plain_answers_are_read(text, key):
    assert read(text) == key


@pytest.mark.parametrize(
    "text",
    [
        *("", "E", "AB", "Answer: Cannot tell", "Answer: A or B", "Answer: A/B", "A, B", "A and B", "(A) or (B)"),
        *("A customer wrote in.", "Answer: A refund is not due", "A refund", "The answer is a mystery", "A-list"),
        *("The answer is not A.", "A is wrong.", "A?", "B (refund)", "B. refund", "Answer: A, or maybe B"),
        *("Answer: A. Wait, no, B.", "A\nActually it is B", "Answer: A\nB", "A. refund: no\nB. deny: yes"),
        *("Answer: B\nFinal answer: unsure", "<think>Answer: B", '{"label": "A", "key": "deny"}', '{"answer": null}'),
        *("Wait, let me think.", "Answer: wait for the manager to escalate", "Answer: A or none of them"),
        *("Answer: (A) or none of them", "A.I. cannot decide this", "Deny? I am unsure."),
        *("I don't think the answer is A.", "The wrong answer is A.", "B\n\nThe answer is A."),
        *(
            "**A** is tempting, but B is right.",
            "(A) does not apply, so B.",
            "Refund: not possible. It must be denied.",
        ),
        *("Answer: A\nHmm, that is day 31, so B.", "A\n\nHowever, day 31 is late, so the result is B."),
        *("Answer: A; B", "Answer: A\nor B", "Wait, 31 days is late, so B.", "Wait. I need more information."),
        *("Answer: A\nThat is not right, so deny.", "B\n\nThe tempting answer is A, but it is late."),
    ],
)
def test_anything_else_is_unreadable(text):
    assert read(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *(
            "答案：B",
            "Antwort: B",
            "Réponse : B",
            "정답: B",
            "B。",
            "（B）",
            "Ｂ",
            "Answer：B",
            "「B」",
            "【B】",
            "𝐁",
            "Ⓑ",
        ),
        *(
            "答案是B。",
            "答案：B，因为A需要收据。",
            "已经超过期限，所以答案是 B",
            "正确答案是选项B",
            "答えはBです。",
            "정답은 B입니다.",
        ),
        *("Die richtige Antwort ist B.", "La réponse est B.", "La respuesta correcta es la B.", "Resposta: **B**"),
        *("Ответ: B", "Правильный ответ — B", "الإجابة: B", "उत्तर: B", "Cevap: B", "Đáp án: B", "คำตอบคือ B", "\ufeffB"),
        *("Zu spät.\n\n**Antwort:** B (deny)", "Respuesta: B porque llegó tarde", "ｄｅｎｙ", "选B", "Category: deny"),
        *("Answer: B\n\\boxed{31}", "Answer: B\n$\\boxed{\\frac{31}{30}}$", r"\boxed{\textbf{(B)}\ \text{deny}}"),
        *(r"$\boxed{\mathrm{B}}$", r"\[ \boxed{\text{B: deny}} \]", r"\textbf{Answer:} B", r"\boxed{\,B\,}"),
        "<|channel|>analysis<|message|>Past the limit.<|end|><|start|>assistant<|channel|>final<|message|>B",
        "<|channel|>analysis<|message|>Answer: A<|end|><|start|>assistant<|channel|>final<|message|>B<|return|>",
        *("analysisMaybe A.assistantfinalB", "<|channel>thought\nAnswer: A<channel|>B", "B<|im_end|>", "B</s>"),
        *("<|begin_of_box|>B<|end_of_box|>", "◁think▷A◁/think▷B", "<|channel|>final<|message|>B"),
    ],
)
def test_other_languages_forms_and_markup(text):
    assert read(text) == "deny"


@pytest.mark.parametrize(
    "text",
    [
        *(
            "答案：A或B",
            "答案：A、B",
            "答案不是A",
            "错误答案：A",
            "如果有收据，答案是A",
            "答案：A\n不对，应该是B。",
            "Ａ？",
            "答案：A，或者B",
        ),
        *("Antwort: A oder B", "Falsche Antwort: A", "Mauvaise réponse : A", "Die Antwort ist nicht A.", "오답: A"),
        *(
            "答えはAではありません",
            "答えはAですか？",
            "Respuesta: A menos que haya recibo",
            "Antwort: refund. Nein, deny.",
        ),
        *("Ответ: В", "Wrong answer: A", r"\boxed{31}", "Answer: B\n\\boxed{\\text{none}}", r"\boxed{A} or \boxed{B}"),
        *("<|channel|>analysis<|message|>Answer: A", "<|channel>thought\nB", "Label: A\nLabel: B", "不正解：A"),
        *(r"\boxed{\textbf{(B)}\ \text{refund}}", "Réponse : A, ou bien B", "答案是A还是B？", "答案是A吗？"),
    ],
)
def test_other_languages_and_markup_are_never_guessed(text):
    assert read(text) is None


def test_two_letter_codes_and_keys_that_look_like_words():
    many = tuple(Option(f"intent_{number}") for number in range(255))
    assert [read(text, many) for text in ("AB", "Answer: **JU**", "intent_25", "A")] == [
        *("intent_1", "intent_254", "intent_25", None)
    ]
    yes_no = (Option("yes"), Option("no"))
    assert [read(text, yes_no) for text in ("No.", "B. no", "Yes, it is.", "No idea", "A. no")] == [
        *("no", "no", "yes", None, None)
    ]


FRAGMENTS = ["A", "B", "a", " ", "\n", "Answer:", "deny", "**", "(", ")", "or", "<think>", "</think>", "{", '"', "."]


@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join))
def test_a_choice_is_one_that_the_text_names_at_that_place(text):
    if found := find_choice(text, labels(4), FOUR):
        spellings = ("abcd"[found.position], *FOUR[found.position])
        assert (
            plain_text(text)[found.offset :].lower().startswith(tuple(each.lower().rstrip(".") for each in spellings))
        )


@given(st.integers(0, 3), st.sampled_from(["{}", "**{}**", "({})", "Answer: {}."]), st.text(max_size=80))
def test_thinking_never_changes_the_answer(position, form, thought):
    assert read(f"<think>{thought}</think>" + form.format("ABCD"[position])) == FOUR[position].key


def chat(content, finish="stop", logprobs=None, model="openai:any", **message):
    reply = {"choices": [{"message": {"content": content, **message}, "finish_reason": finish, "logprobs": logprobs}]}
    return resolve(model, Config()).read(reply, PROMPT)


def token(text, **rivals):
    top = [{"token": name.replace("_", " "), "logprob": math.log(p)} for name, p in rivals.items()]
    return {"token": text, "logprob": -0.1, "top_logprobs": top}


def test_spellings_of_a_letter_add_up_and_the_covered_mass_is_kept():
    answer = chat("A", logprobs={"content": [token("A", A=0.5, _A=0.2, B=0.1, The=0.2)]})
    assert answer.probs == pytest.approx({"refund": 0.875, "deny": 0.125})
    assert answer.mass == pytest.approx(0.8)


def test_probabilities_come_from_the_token_that_answers():
    words = [token("A", A=0.9, B=0.1), *map(token, [" late", " return", ".", " Answer", ":"])]
    answer = chat("A late return. Answer: B", logprobs={"content": [*words, token(" B", _B=0.6, _A=0.4)]})
    assert (answer.key, answer.probs) == ("deny", pytest.approx({"deny": 0.6, "refund": 0.4}))
    spelt_out = chat("A late return. Answer: deny", logprobs={"content": [*words, token(" deny", _deny=1)]})
    assert (spelt_out.key, spelt_out.probs) == ("deny", None)
    assert chat("A", logprobs={"content": [token("A")]}).probs is None
    assert chat("A", logprobs={"content": [token("A", A=0.2, The=0.1)]}).probs is None


@pytest.mark.parametrize("wrap", [lambda top: [top], lambda top: top])
def test_togethers_other_shape_of_logprobs(wrap):
    top = {"B": math.log(0.75), "A": math.log(0.25), "C": -9999}
    logprobs = {"tokens": ["B", "<|im_end|>"], "token_logprobs": [top["B"], 0], "top_logprobs": wrap(top)}
    assert chat("B", "eos", logprobs, "tev").probs == pytest.approx({"deny": 0.75, "refund": 0.25})


@pytest.mark.parametrize(
    "logprobs", [{"tokens": ["A"], "token_logprobs": None}, {"content": [token("A") | {"top_logprobs": [None]}]}]
)
def test_an_answer_is_kept_whatever_its_logprobs_look_like(logprobs):
    assert chat("A", logprobs=logprobs).key == "refund"


@pytest.mark.parametrize("space", ["▁", "Ġ"])
def test_tokens_spelt_with_a_vocabularys_sign_for_a_space(space):
    top = {f"{space}B": 0.6, f"{space}A": 0.2}
    for text, before in (("B", []), ("答案： B", [token("\\xe7"), token("\\xad")])):
        answer = chat(text, logprobs={"content": [*before, token(f"{space}B", **top)]})
        assert answer.probs == pytest.approx({"deny": 0.75, "refund": 0.25})


@pytest.mark.parametrize(
    "logprobs", [None, {"content": []}, {"content": [token("A")]}, {"content": [token("Z", A=0.5)]}, {"content": [3]}]
)
def test_probabilities_are_never_lost_in_silence(logprobs):
    answer = chat("A", logprobs=logprobs)
    assert (answer.key, answer.probs) == ("refund", None) and answer.detail


def test_a_key_in_json_is_never_taken_for_a_letter():
    assert read('{"key": "B"}', (Option("B"), Option("A"))) == "B"


def test_unusable_replies_keep_their_kind():
    assert (
        chat(None, "length").status == chat("Answer: A", "length").status == chat("A", "length").status == "truncated"
    )
    assert chat("A", "length", model="tev").key == "refund"
    assert chat(None, refusal="No.").status == chat("", "content_filter").status == "refused"
    assert chat("Hmm").status == "unreadable"
    claude = resolve("anthropic:any", Config())
    for stop, status in {"refusal": "refused", "max_tokens": "truncated", "end_turn": "answered"}.items():
        assert claude.read({"stop_reason": stop, "content": [{"type": "text", "text": "A"}]}, PROMPT).status == status


def jev(choice, **probabilities):
    answer = {"type": "choice", "choice": choice, "confidence": 0.6, "probabilities": probabilities}
    return resolve("jev", Config()).read({"answers": {"q0": answer}}, PROMPT)


def test_jevs_rounded_probabilities():
    tie = jev("deny", refund=0.33, deny=0.33, wait=0.33)
    assert (tie.key, sum(tie.probs.values())) == ("deny", pytest.approx(1))
    assert jev("refund", refund=0.7, deny=0.1, escalate=0.1, wait=0.1).probs["refund"] == pytest.approx(0.7)
    for impossible in ({"deny": 0, "wait": 0}, {"deny": 2, "wait": -1}, {"deny": 0.5, "other": 0.5}):
        with pytest.raises(MalformedReply):
            jev("deny", **impossible)


def test_cached_and_reasoning_tokens_are_priced_once():
    config = Config.model_validate({"models": {"x": {"price": {"input": 1, "cache_read": 0.1, "output": 4}}}})
    details = {"prompt_tokens_details": {"cached_tokens": 800}, "completion_tokens_details": {"reasoning_tokens": 40}}
    usages = {
        "openai:any": {"prompt_tokens": 1000, "completion_tokens": 50} | details,
        "openai:other": details | {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1050},
        "anthropic:any": {"input_tokens": 200, "cache_read_input_tokens": 800, "output_tokens": 50},
    }
    for model, usage in usages.items():
        billed = resolve(model, Config()).usage({"usage": usage})
        assert own_rates(config.models["x"].price).cost(billed) == pytest.approx(0.00048)


@given(st.integers(0, 300_000), st.integers(0, 9000), st.floats(0, 0.5), st.floats(0, 0.5))
def test_costs_agree_with_genai_prices(tokens, output, read, written):
    import genai_prices

    from pairspec.runners.providers.base import Usage

    ours = Usage(tokens, output, int(tokens * read), int(tokens * written))
    theirs = genai_prices.Usage(**{f"{kind}_tokens": number for kind, number in ours._asdict().items()})
    for model, seller in [("claude-haiku-5-5", "anthropic"), ("gpt-6-luna", "openai"), ("jev-1.13.0", "typesafe")]:
        expected = float(genai_prices.calc_price(theirs, model, provider_id=seller).total_price)
        assert list_rates(model, seller).cost(ours) == pytest.approx(expected)


def test_options_in_other_scripts():
    options = (Option("退款"), Option("да"), Option("A côté"), Option("B"))
    texts = ("答案是退款。", "答案是不退款", "Ответ: да", "Ответ: даже", "A côté", "Bär")
    assert [read(text, options) for text in texts] == ["退款", None, "да", None, "A côté", None]
