"""The writer and the checker are scripts on the stand-in server, not models."""

import json
import random
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pairspec
import pairspec.api.drafting as drafting
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.runners.watcher import Watcher
from tests.standin.server import error
from tests.standin.wire import Said

WRITER = "anthropic:claude-sonnet-5-6"
SPEC = Path("specs/desk.yaml")
HEADING = """\
# Our desk. Keep this comment.
family: desk
question: Who takes this?
options:
  billing: Money matters.   # also refunds
  repair: Broken things.
  sales: New orders.
"""
ONE_PAIR = """\
pairs:
  # The first pair.
  - state: "Please look at my invoice when you have a minute today"
    gold: billing
    edit: {replace: invoice, with: toaster, gold: repair, kind: negation}
    difficulty: easy
# The end.
"""


def cue(key):
    return f"cue{key.encode().hex()}"


class Script:
    """Writes what it is asked for, with a cue word for each answer, and labels by that cue."""

    def __init__(self):
        self.random = random.Random(0)
        self.requests, self.labelled = [], []
        self.spoil = lambda draft, aim: draft
        self.label = lambda asked: next(
            (key for key in asked.keys if cue(key) in json.dumps(asked.state)), asked.keys[0]
        )
        self.tokens = 2

    def __call__(self, asked):
        if asked.keys:
            self.labelled.append(asked)
            return Said(self.label(asked))
        self.requests.append(request := json.loads(asked.state))
        drafts = [self.spoil(self.write(aim), aim) for aim in request["write"]]
        return Said(text="Here:\n```json\n" + "\n".join(map(json.dumps, drafts)) + "\n```", output_tokens=self.tokens)

    def write(self, aim):
        before, after = aim.get("answers") or (aim["gold"], aim["gold_after_edit"])
        words = " ".join(f"w{self.random.randrange(10**5)}x" for _ in range(12))
        edit = {"replace": cue(before), "with": cue(after), "gold": after, "kind": aim["kind"]}
        return {"n": aim["n"], "state": f"{words} {cue(before)}", "gold": before, "edit": edit}

    @property
    def aims(self):
        return [aim for request in self.requests for aim in request["write"]]


@pytest.fixture
def script(standin):
    SPEC.parent.mkdir()
    SPEC.write_text(HEADING + ONE_PAIR)
    standin.brain = Script()
    return standin.brain


@pytest.fixture
def draft(pairs):
    def run(*arguments, spec=SPEC, model=WRITER):
        result = pairs("draft", spec, "-m", model, "--format", "json", *arguments)
        result.json = json.loads(result.stdout) if result.stdout else None
        return result

    return run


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


@pytest.mark.parametrize("stop_at", [1, 2, 3, 4])
def test_an_interrupted_draft_pays_for_nothing_twice(script, draft, stop_at):
    class Interrupting(Watcher):
        steps = 0

        def ended(self):
            self.steps += 1
            if self.steps == stop_at:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        drafting.draft(SPEC, WRITER, 25, watcher=Interrupting())
    assert draft("-n", 26 - len(SpecFile(SPEC).pairs)).exit_code == 0
    assert (len(SpecFile(SPEC).pairs), len(script.aims), len(script.labelled)) == (26, 25, 50)


def test_the_default_cap_holds_and_accepted_drafts_are_kept(script, draft):
    script.tokens = 8000
    result = draft("-n", 200)
    assert result.exit_code == 3 and "cap of $2.00" in result.stderr
    assert 1.8 < result.json["spend"]["usd"] <= 2
    assert len(SpecFile(SPEC).pairs) - 1 == len(result.json["added"]) >= 100


def test_drafts_that_could_not_be_checked_wait_for_the_next_run(script, draft, standin):
    standin.trouble = lambda request: error(401) if request.path == "/v1/systemone" else None
    assert draft("-n", 3, "--checker", "jev").exit_code == 3
    assert len(SpecFile(SPEC).pairs) == 1
    standin.trouble = lambda request: None
    assert draft("-n", 3, "--checker", "jev").exit_code == 0
    assert len(script.requests) == 1


def test_a_failing_writer_ends_the_run(script, draft, standin):
    standin.trouble = lambda request: error(500)
    result = draft("-n", 3)
    assert (result.exit_code, result.json["rounds"]) == (3, 1)
    assert "500" in result.stderr


def test_an_unpriced_model_is_bounded_by_rounds_and_refuses_a_cap(script, draft):
    assert "no cap covers it" in draft("-n", 1, "--max-cost", 1, model="openai:homemade").stderr
    assert not script.requests
    result = draft("-n", 1, model="openai:homemade")
    assert result.exit_code == 0 and "no cap covers it" in result.stderr


def test_both_missing_keys_are_named_before_any_call(script, draft, standin, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY")
    assert "TYPESAFE_API_KEY" in draft("--checker", "jev").stderr
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    result = draft("--checker", "jev")
    assert result.exit_code == 2 and "TYPESAFE_API_KEY" in result.stderr and "ANTHROPIC_API_KEY" in result.stderr
    assert not standin.requests


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ([], {"model": "jev"}, "cannot write text"),
        ([], {"spec": "absent.yaml"}, "--question"),
        ([], {"spec": "specs"}, "a spec is a .yaml file"),
        (["--question", "Q?", "--option", "a"], {"spec": "new.yaml"}, "two or more"),
        (["-n", 5000], {}, "1,000"),
        (["--inputs", "absent.txt"], {}, "absent.txt"),
    ],
)
def test_a_wrong_call_costs_nothing(script, draft, standin, arguments, settings, message):
    result = draft(*arguments, **settings)
    assert (result.exit_code, standin.requests) == (2, [])
    assert message in result.stderr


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


def test_two_drafts_at_once_both_keep_their_pairs(script, monkeypatch):
    save = SpecFile.save
    monkeypatch.setattr(SpecFile, "save", lambda self: time.sleep(0.3) or save(self))
    with ThreadPoolExecutor(2) as pool:
        added = list(pool.map(lambda store: pairspec.draft(SPEC, WRITER, 2, store=store).added, ["one", "two"]))
    assert len(SpecFile(SPEC).pairs) == 5 and len({*added[0], *added[1]}) == 4
    assert [path.name for path in SPEC.parent.iterdir()] == [SPEC.name]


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


MISSES = f"""\
pairs:
  - state: "Seen in dev, and about {cue("billing")} for the most part"
    gold: billing
    edit: {{replace: {cue("billing")}, with: {cue("sales")}, gold: sales, kind: speaker}}
    split: dev
  - state: "Another from dev, which concerns {cue("billing")} as well"
    gold: billing
    edit: {{replace: {cue("billing")}, with: {cue("repair")}, gold: repair, kind: entity}}
    split: dev
  - state: "Held out, a secret one on {cue("repair")} that stays unseen"
    gold: repair
    edit: {{replace: {cue("repair")}, with: {cue("sales")}, gold: sales, kind: number}}
    split: test
"""
TESTED = f"""\
def classify(state):
    if "easy" in state and "{cue("sales")}" in state:
        return "sales"
    return "repair" if "{cue("repair")}" in state else "billing"
"""


def test_drafts_against_a_model_aim_at_its_dev_misses_and_keep_what_it_fails(script, draft, pairs):
    SPEC.write_text(HEADING + MISSES)
    Path("tested_desk.py").write_text(TESTED)
    script.spoil = lambda one, aim: one | {"state": f"easy {one['state']}"} if len(script.requests) == 1 else one
    result = draft("-n", 4, "--against", "python:tested_desk:classify")
    assert result.exit_code == 0 and result.json["rejected"] == {"model-right": 4}
    assert "gets 1 of 2 dev pairs wrong" in result.stderr
    assert {(frozenset((aim["gold"], aim["gold_after_edit"])), aim["kind"]) for aim in script.aims} == {
        (frozenset(("billing", "sales")), "speaker")
    }
    (miss,) = script.requests[0]["model_gets_wrong"]
    assert {(half["gold"], half["model_answered"]) for half in miss} == {("billing", "billing"), ("sales", "billing")}
    assert "Held out" not in json.dumps(script.requests)
    assert pairs("generate").exit_code == 0
    new = [item for item in pairspec.load() if item.extra.get("draft")]
    assert len(new) == 8 and not any("easy" in item.state for item in new)
    assert {(item.extra["found_against"], item.extra["split"]) for item in new} == {
        ("python:tested_desk:classify", "dev")
    }


def test_the_model_under_test_sees_the_options_in_the_order_that_is_saved(script, draft, pairs, monkeypatch):
    seen = {}

    def classify(state, options):
        seen[state] = list(options)
        return "billing"

    monkeypatch.setattr("pairspec.runners.models.find_function", lambda target: classify)
    assert pairs("generate").exit_code == 0
    assert draft("-n", 7, "--against", "python:some:classify").exit_code == 0
    assert pairs("generate").exit_code == 0
    new = [item for item in pairspec.load() if item.extra.get("draft")]
    assert len(new) == 14 and all(seen[item.state] == item.keys for item in new)


def test_a_model_cannot_check_what_it_must_fail(script, draft):
    result = draft("--against", WRITER)
    assert result.exit_code == 2 and "--checker" in result.stderr and not script.requests
