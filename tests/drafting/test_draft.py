"""What `draft` writes into a spec, and what it rejects."""

import json
import sqlite3
from collections import Counter
from pathlib import Path

import pytest

from pairspec.authoring.editing.specfile import SpecFile
from tests.drafting.script import HEADING, ONE_PAIR, SPEC, Script, cue


def test_drafts_fill_the_gaps_and_leave_the_rest_alone(script, draft, pairs):
    first = SpecFile(SPEC).items
    result = draft("-n", 29)
    assert result.exit_code == 0
    assert result.json["added"] == [f"desk-{number:03}" for number in range(2, 31)]
    text, spec = SPEC.read_text(), SpecFile(SPEC)
    assert text.startswith(HEADING + ONE_PAIR.removesuffix("# The end.\n")) and text.endswith("\n# The end.\n")
    assert spec.items[:2] == first
    assert all(item.extra == {"draft": True, "author": "model"} for item in spec.items[2:])
    assert Counter(item.gold for item in spec.items) == {"billing": 20, "repair": 20, "sales": 20}
    assert set(Counter(frozenset((a.gold, b.gold)) for a, b in spec.pairs.values()).values()) == {10}
    assert sum(a.difficulty == "hard" for a, _ in spec.pairs.values()) == 12
    assert set(Counter(a.edit for a, _ in spec.pairs.values()).values()) == {2, 3}
    assert pairs("generate").exit_code == 0
    assert not sqlite3.connect(".pairs/calls.sqlite").execute("SELECT * FROM runs").fetchall()


def test_the_checker_sees_each_half_alone_in_varied_orders(script, draft, standin):
    draft("-n", 10, "--checker", "jev")
    assert sorted(asked.state for asked in script.labelled) == sorted(item.state for item in SpecFile(SPEC).items[2:])
    assert len({tuple(asked.keys) for asked in script.labelled}) > 2
    assert not any("gold" in json.dumps(sent.body) for sent in standin.requests if sent.path == "/v1/systemone")


@pytest.mark.parametrize(
    ("arguments", "kind", "contrasts"),
    [
        (["--option", "a=First.", "--option", "no=Second."], "choice", {("a", "no")}),
        (["--type", "noul"], "noul", {("no", "yes")}),
        (["--type", "score", *(f"--option={n}=Level {n}." for n in range(4))], "score", {("0", "1"), ("2", "3")}),
    ],
)
def test_a_spec_can_start_from_a_bare_question(script, draft, arguments, kind, contrasts):
    new = Path("specs/new.yaml")
    for _ in range(2):
        assert draft("-n", 1, "--question", "Which: one?", *arguments, spec=new).exit_code == 0
    spec = SpecFile(new)
    assert {(item.type, item.question, item.family) for item in spec.items} == {(kind, "Which: one?", "new")}
    assert {tuple(sorted((a.gold, b.gold))) for a, b in spec.pairs.values()} == contrasts
    assert new.read_text().count("Which: one?") == 1


def test_drafts_carry_a_question_that_the_heading_lacks(script, draft):
    own = "    question: Is it late?\n    type: noul\n    gold: yes\n    edit: {replace: late, with: early, gold: no}\n"
    SPEC.write_text(f"family: desk\npairs:\n  - state: It came late\n{own}")
    assert draft("-n", 1).exit_code == 0
    assert {item.question for item in SpecFile(SPEC).items} == {"Is it late?"}


@pytest.mark.parametrize(
    ("rule", "reason", "spoil"),
    [
        ("schema", "must match exactly once", lambda one: one["edit"].update(replace="absent")),
        ("schema", "should be an object", lambda one: one.update(edit="swap it")),
        ("schema", "surrogate", lambda one: one.update(state=one["state"] + "\ud800")),
        ("schema", "NaN", lambda one: one.update(state={"a": one["state"], "b": float("nan")})),
        ("unknown-gold", "not one of the options", lambda one: one.update(gold="legal")),
        ("same-gold", "both halves", lambda one: one["edit"].update(gold=one["gold"])),
        ("large-edit", "keeps", lambda one: one["edit"].update(replace=one["state"])),
        ("answer-in-input", "spells out", lambda one: one.update(state=f"{one['gold']} {one['state']}")),
        ("checker-disagrees", "after the edit", lambda one: one["edit"].update({"with": one["edit"]["replace"] + "s"})),
        ("no-draft", "no valid JSON", lambda one: one.clear()),
    ],
)
def test_a_reject_is_retried_with_the_reason(script, draft, rule, reason, spoil):
    script.spoil = lambda one, aim: one if "rejected" in aim else spoil(one) or one
    result = draft("-n", 1)
    assert (result.exit_code, result.json["rounds"]) == (0, 2)
    assert result.json["rejected"] == {rule: 1}
    assert reason in script.aims[1]["rejected"]
    assert len(SpecFile(SPEC).pairs) == 2


@pytest.mark.parametrize("mark", ["", "    dropped: true\n"])
def test_copies_are_refused_and_rounds_are_bounded(script, draft, mark):
    SPEC.write_text(before := HEADING + ONE_PAIR.replace("# The end.\n", mark))
    copy = {"state": "please look at my invoice when you have a minute, today!", "gold": "billing"}
    script.spoil = lambda one, aim: one | copy | {"edit": {"replace": "invoice", "with": "toaster", "gold": "repair"}}
    result = draft("-n", 2, "--rounds", 3)
    assert (result.exit_code, result.json["rejected"], len(script.requests)) == (3, {"near-copy": 6}, 3)
    assert not script.labelled and SPEC.read_text() == before
    draft("-n", 2, "--rounds", 3)
    assert len(script.requests) == 6


def test_drafts_are_not_copies_of_each_other(script, draft):
    same = script.write({"n": 1, "gold": "sales", "gold_after_edit": "repair", "kind": "entity"})
    script.spoil = lambda one, aim: same | {"n": aim["n"]}
    result = draft("-n", 3, "--rounds", 2)
    assert (result.exit_code, result.json["added"]) == (3, ["desk-002"])


def test_a_reply_cannot_write_yaml(script, draft):
    text = '"\n    signed_off: x\nfamily: other\n---\n&a *b !!set {{ 7 }} # \x1b[2J\x85\u2028 \\'

    def spoil(one, aim):
        one["edit"] |= {"kind": text, "signed_off": "x"}
        return one | {"state": text + one["state"], "difficulty": [text], "draft": False, "ignore": ["large-edit"]}

    script.spoil = spoil
    assert draft("-n", 2).exit_code == 0
    spec = SpecFile(SPEC)
    assert all(item.state.startswith(text) and item.family == "desk" for item in spec.items[2:])
    assert all(item.extra == {"draft": True, "author": "model"} and item.edit.isidentifier() for item in spec.items[2:])
    assert "\x1b" not in SPEC.read_text()


def test_the_same_spec_gets_new_drafts(script, draft):
    states = []
    for _ in range(2):
        SPEC.write_text(HEADING + ONE_PAIR)
        draft("-n", 1)
        states.append(SpecFile(SPEC).entries[-1]["state"])
    assert states[0] != states[1]


@pytest.mark.parametrize("name", ["mail.txt", "mail.csv", "mail.jsonl"])
def test_own_inputs_are_kept_word_for_word_and_used_once(script, draft, standin, name):
    inputs = [f"{words} {cue('sales')}" for words in ("one two three four five", "six seven eight nine ten")]
    lines = ["Write to jo.bloggs@gmail.com about it", *inputs, inputs[0]]
    as_json = [json.dumps({"id": 1, "text": line}) for line in lines]
    Path(name).write_text("\r\n".join({"txt": lines, "csv": ["Body", *lines], "jsonl": as_json}[name[5:]]))
    edit = {"replace": cue("sales"), "with": cue("repair"), "gold": "repair"}
    script.spoil = lambda one, aim: one | {"gold": "sales", "edit": edit}
    assert draft("-n", 1, "--inputs", name).exit_code == 0
    result = draft("-n", 2, "--inputs", name)
    assert result.exit_code == 3 and "ran out" in result.stderr and "left out" in result.stderr
    assert [entry["state"] for entry in SpecFile(SPEC).entries[1:]] == inputs
    assert "bloggs" not in json.dumps([request.body for request in standin.requests])


class Paraphraser(Script):
    def write(self, aim):
        draft = super().write(aim)
        if draft["gold"] == draft["edit"]["gold"]:
            draft["state"] += " soon"
            draft["edit"] |= {"replace": "soon", "with": "shortly"}
        return draft


UNLABELLED = """\
pairs:
  - state: "Could someone ring me back about this"
    edit: {replace: ring, with: call, expect: same}
"""


def test_drafts_of_pairs_that_must_agree(script, standin, draft, pairs):
    SPEC.write_text(HEADING + UNLABELLED)
    standin.brain = script = Paraphraser()
    script.spoil = lambda one, aim: one | {"edit": one["edit"] | {"gold": "x"}} if len(script.requests) == 1 else one
    result = draft("-n", 3, "--expect", "same")
    assert result.exit_code == 0 and result.json["rejected"] == {"schema": 3}
    drafts = list(SpecFile(SPEC).pairs.values())[1:]
    assert sorted(a.gold for a, b in drafts if a.gold == b.gold and a.expect == "same") == [
        "billing",
        "repair",
        "sales",
    ]
    assert len({a.edit for a, _ in drafts}) == 3
    assert script.requests[0]["examples"] == [
        {
            "state": "Could someone ring me back about this",
            "edit": {"replace": "ring", "with": "call", "expect": "same"},
        }
    ]
    assert draft("-n", 2).exit_code == 0 and pairs("generate").exit_code == 0
    assert [a.expect for a, _ in SpecFile(SPEC).pairs.values()][-2:] == ["flip", "flip"]
