"""Each fault is planted in one of many sound pairs, and must be the only finding."""

from copy import deepcopy
from pathlib import Path
from random import Random

import pytest

from pairspec.validators.registry import all_rules
from tests.validators.sets import both, in_pairs, options, reworded, sound, unpaired, words

CHINESE = "我上周在你们店里买了一台咖啡机，今天早上收到了包裹，打开以后发现机器{}，请问接下来应该怎么处理比较好"
# Put together here, so that no scanner takes this file for a leak.
KEY = "sk-" + "q7Zt4Lm9" * 4
RECORD = {"tool": "sql", "host": "db-1", "rows": 5, "user": "ana", "why": "weekly report for the team", "dry": True}


def states(a_state, b_state):
    return lambda a, b: (a.update(state=a_state), b.update(state=b_state))


def appended(text):
    return lambda a, b: [half.update(state=half["state"] + text) for half in (a, b)]


def described(*descriptions):
    def plant(a, b):
        listed = [{"key": old["key"], "description": new} for old, new in zip(a["options"], descriptions, strict=True)]
        both((a, b), options=listed, question=a["pair_id"])

    return plant


def offering(number):
    return lambda a, b: both((a, b), options=a["options"] + options(f"k{n}" for n in range(number - 4)))


FAULTS = [
    ("schema", lambda a, b: b.pop("gold")),
    ("schema", lambda a, b: a.update(difficulty="tough")),
    ("duplicate-id", lambda a, b: b.update(id=a["id"])),
    ("duplicate-option", lambda a, b: both((a, b), options=a["options"] + a["options"][:1])),
    ("unusable-options", lambda a, b: (a.update(options=[]), b.update(options=[]))),
    ("unknown-gold", lambda a, b: b.update(gold="refnud")),
    ("same-gold", lambda a, b: b.update(gold=a["gold"])),
    ("different-question", lambda a, b: b.update(question="What else?")),
    ("different-options", lambda a, b: b.update(options=[*b["options"], *options(["more"])])),
    ("different-option-order", lambda a, b: b.update(options=b["options"][::-1])),
    ("identical-halves", lambda a, b: b.update(state=a["state"])),
    ("identical-halves", states(RECORD, dict(reversed(RECORD.items())))),
    ("invisible-edit", lambda a, b: b.update(state=a["state"].replace(" ", "\u200b ", 1))),
    ("invisible-edit", lambda a, b: b.update(state=a["state"].replace(" ", "\xa0", 1))),
    ("invisible-edit", states("un café", "un cafe\u0301")),
    ("invisible-edit", states({"note": "late"}, {"note": "late\n"})),
    ("large-edit", lambda a, b: b.update(state=reworded(b["state"], *range(14)))),
    ("large-edit", states("I love this phone", "Terrible battery, avoid it")),
    ("large-edit", states("rule " * 300 + "x " * 25 + "end", "rule " * 300 + "y " * 25 + "end")),
    ("large-edit", states("我的咖啡机坏了，请问怎么办", "请把这个月的发票寄到公司前台，谢谢你们的帮助")),
    ("scattered-edit", lambda a, b: b.update(state=reworded(b["state"], 2, 20))),
    ("scattered-edit", states(RECORD, RECORD | {"tool": "cli", "host": "db-2", "rows": 6})),
    (
        "scattered-edit",
        states(CHINESE.format("坏了"), CHINESE.format("很好").replace("上周", "去年").replace("处理", "安排")),
    ),
    ("answer-in-input", lambda a, b: b.update(state=f"{b['state']} ({b['gold'].upper()})")),
    ("empty-description", described("One.", " ", "Three.", "Four.")),
    ("repeated-description", described("One.", "one", "Three.", "Four.")),
    ("option-count", offering(25)),
    ("secret", appended(f" {KEY}")),
    ("secret", appended(" postgres://app:h4Kq9zzP@db.example.com")),
    ("secret", appended(" password=Tr0ub4dor33")),
    ("personal-data", appended(" j.doe1987@" + "gmail.com")),
    ("personal-data", appended(" 4539 1488 0343 6467")),
    ("personal-data", appended(" 078-05-1120")),
    ("personal-data", appended(" (212) 867-5309")),
    ("personal-data", appended(" GB82 WEST 1234 5698 7654 32")),
    ("stray-whitespace", lambda a, b: b.update(state=b["state"] + "  ")),
    ("unused-ignore", lambda a, b: a.update(ignore=["large-edit"])),
    ("unused-ignore", lambda a, b: a.update(ignore="larg-edit")),
]
NEAR_MISSES = {
    "a gold in other case": lambda a, b: b.update(gold=b["gold"].upper()),
    "1 and true": states({"n": 1}, {"n": True}),
    "an edit of punctuation": states("Let's eat, Grandma", "Let's eat Grandma"),
    "an edit of case": states("tell us", "tell US"),
    "a short input": states("Cancel it", "Do not cancel"),
    "two places": lambda a, b: b.update(state=reworded(b["state"], 2)),
    "changes a word apart": lambda a, b: b.update(state=reworded(b["state"], 10, 14)),
    "one JSON field, keys reordered": states(RECORD, dict(reversed(RECORD.items())) | {"rows": 900}),
    "one entry put into a JSON list": states([RECORD, "end"], ["start", RECORD, "end"]),
    "Chinese": states(CHINESE.format("完全不能启动"), CHINESE.format("很好用")),
    "short Chinese": states("我很喜欢", "我非常讨厌"),
    "a key inside a word": lambda a, b: b.update(state=f"{b['state']} un{b['gold']}able"),
    "a policy that lists the keys": appended(" Choose refund, deny, escalate or wait."),
    "24 options": offering(24),
    "placeholders": appended(
        " AKIAIOSFODNN7EXAMPLE password=<yours> Bearer $TOKEN_2024 task-queue-for-the-night-shift-2"
    ),
    "nobody's data": appended(" ana@example.com billing@acme.io +1 202 555 0143 4242 4242 4242 4242 4539148803436468"),
    "dates and ids": appended(" 2026-03-01 12:30 order 123456789012 at 192.0.2.10"),
    "a final line break": appended("\n"),
    "indented lines": states("  if a:\n    go()", "  if not a:\n    go()"),
}


def planted(plant):
    rows = sound()
    plant(*in_pairs(rows)[7])
    return rows


@pytest.mark.parametrize(("rule", "plant"), FAULTS)
def test_a_fault_is_reported_on_its_pair_alone(lint, rule, plant):
    findings = lint(planted(plant))
    assert {(finding["rule"], finding["pair_id"]) for finding in findings} == {(rule, "desk7")}
    assert findings[0]["line"] in (15, 16)
    assert findings[0]["severity"] == all_rules()[rule].severity


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_passes(found, name):
    assert found(planted(NEAR_MISSES[name])) == []


def test_every_rule_is_tested_and_explained():
    tests = "".join(path.read_text() for path in Path(__file__).parents[1].rglob("test_*.py"))
    assert [name for name, rule in all_rules().items() if f'"{name}"' not in tests or "\n\n" not in rule.doc] == []


def test_all_faults_are_reported_in_one_pass(found):
    faults = dict(FAULTS)
    rows = sound(60)
    for plant, pair in zip(faults.values(), in_pairs(rows), strict=False):
        plant(*pair)
    assert set(found(rows)) == {(rule, f"desk{number}") for number, rule in enumerate(faults)}


def test_missing_and_third_halves(found):
    rows = sound()
    assert found(rows[1:]) == [("missing-half", "desk0")]
    assert found([*rows, rows[0] | {"id": "third"}]) == [("extra-half", "desk0")]


@pytest.mark.parametrize("half", [14, 15])
def test_a_line_that_is_not_json_is_one_finding_on_its_pair(found, half):
    rows = sound()
    rows[half] = '{"id": "desk7'
    assert found(rows[:-1]) == [("schema", "desk7"), ("missing-half", "desk39")]


def test_one_input_with_two_labels(found):
    rows = sound()
    twin = rows[0] | {"id": "twin", "pair_id": None, "gold": rows[1]["gold"]}
    assert found([*rows, twin]) == [("conflicting-labels", None)]
    assert found([*rows, twin | {"question": "And next week?"}]) == []
    assert found([*rows, twin | {"options": options([twin["gold"], "more"])}]) == []


def test_a_secret_is_never_printed(pairs, lint):
    rows = planted(lambda a, b: b.update(state=f"{KEY} {reworded(b['state'], *range(14))}"))
    assert [finding["rule"] for finding in lint(rows)] == ["large-edit", "secret"]
    assert KEY[:8] not in pairs("lint", "items.jsonl").stdout


def test_limits_of_configured_models(found):
    rows = planted(appended(" word" * 200))
    offering(5)(*in_pairs(rows)[9])
    assert found(rows) == []
    Path("pairs.yaml").write_text("models: {small: {model: 'openai:x', max_input_tokens: 200, max_options: 4}}")
    assert found(rows) == [("model-limit", "desk7"), ("model-limit", "desk9")]


def copy_of(pair, name, change):
    return [
        half | {"id": name + half["id"], "pair_id": name, "state": change(half["state"])} for half in deepcopy(pair)
    ]


@pytest.mark.parametrize("change", [str, str.upper, lambda text: reworded(text, 0, 20), lambda text: f"Hi! {text}"])
def test_near_copies(found, change):
    rows = sound()
    copy = copy_of(rows[:2], "copy", change)[::-1]
    assert found(rows + copy) == [("near-copy", "copy")]
    both([*rows[:2], *copy], group="one")
    assert found(rows + copy) == []


def test_every_one_of_many_copies_is_found(found):
    rows = sound()
    copies = [half for n in range(30) for half in copy_of(rows[:2], f"c{n}", lambda text, n=n: f"{text} ref{n}")]
    assert found(rows + copies, "--select", "near-copy") == [("near-copy", f"c{n}") for n in range(30)]


@pytest.mark.parametrize("shape", [list, unpaired])
def test_a_shared_preamble_is_not_a_copy(found, shape):
    rows, policy = sound(80), " ".join(words(Random(1), 150))
    for row in rows:
        row["state"] = f"{policy} {' '.join(row['state'].split()[10:14])}"
    assert found(shape(rows)) == []


def test_near_copies_among_unpaired_items(lint):
    rows = unpaired(sound())
    (finding,) = lint([*rows, rows[3] | {"id": "copy", "state": reworded(rows[3]["state"], 5)}])
    assert (finding["rule"], finding["item_id"], finding["pair_id"]) == ("near-copy", "copy", None)
    assert "{+new5+}" in finding["diff"]


def test_several_questions_on_one_state_are_not_copies(found):
    rows = unpaired(sound())
    assert found(rows + [row | {"id": row["id"] + "2", "question": "And then?"} for row in rows]) == []


def test_white_space_may_be_the_point(found):
    rows = planted(lambda a, b: b.update(state=a["state"] + " ", ignore="invisible-edit"))
    assert found(rows, "--fix") == []
    Path("train.txt").write_text(rows[14]["state"])
    assert found(rows, "--against", "train.txt") == [("not-held-out", "desk7")]
