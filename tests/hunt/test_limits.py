"""Hunting in templates whose policy varies by pair."""

import re
from pathlib import Path

import pairspec

SPEC = """
family: f
options: [pay, cut]
templates:
  - name: meals
    question: "Meals are capped at {{ cap }}."
    limits: {cap: [60, 80, 100]}
    state: "{{ who }} spent {{ cost }} on receipt {{ ref }}."
    facts: {cost: {range: [1, 150]}}
    fill: {who: {fake: name}, ref: {pattern: "R-########"}}
    rules: [{when: cost > cap, gold: cut}, {gold: pay}]
"""


def hunted(cap_in):
    def model(state, question):
        return "cut" if int(re.search(r"spent (\d+)", state)[1]) > cap_in(question) else "pay"

    Path("f.yaml").write_text(SPEC)
    return pairspec.hunt("f.yaml", model, calls=600, out="found.jsonl")


def test_the_model_is_shown_the_limit_that_its_label_rests_on():
    result = hunted(lambda question: int(re.search(r"\d+", question)[0]))
    assert (result.templates[0].rate.wrong, result.weak_spots) == (0, [])


def test_the_halves_of_a_found_pair_share_their_policy():
    assert any("cap" in spot.when for spot in hunted(lambda _question: 60).weak_spots)
    assert pairspec.load("found.jsonl")
