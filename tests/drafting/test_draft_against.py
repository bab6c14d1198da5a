"""Drafts aimed at the failures of a model under test."""

import json
from pathlib import Path

import pairspec
from tests.drafting.script import HEADING, SPEC, WRITER, cue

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
