from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from pairspec.api.linting import lint as lint_files
from pairspec.validators.chance import upper_tail
from tests.validators.sets import OPTIONS, answer_first, both, in_pairs, options, save, sound, unpaired


def longest_is_right(rows):
    for a, b in in_pairs(rows):
        listed = [
            o | {"description": o["description"] + " And so on." * 9 * (o["key"] == a["gold"])} for o in a["options"]
        ]
        both((a, b), options=listed, question=a["pair_id"])


def golds_in_order(rows):
    for a, b in in_pairs(rows):
        a["gold"], b["gold"] = sorted([a["gold"], b["gold"]])


def descriptions_echoed(rows):
    for row in rows:
        row["state"] += " " + {"refund": "money", "deny": "owed", "escalate": "person", "wait": "facts"}[row["gold"]]


def not_means_deny(rows):
    for row in rows:
        row["state"] += " not" * (row["gold"] == "deny")


def always_refund(rows):
    for number, pair in enumerate(in_pairs(rows)):
        if "refund" not in (pair[0]["gold"], pair[1]["gold"]):
            pair[number % 2]["gold"] = "refund"


def idle_option(rows):
    for number, (a, b) in enumerate(in_pairs(rows)):
        at = number % 5
        both(
            (a, b),
            options=[*a["options"][:at], {"key": "none", "description": "None of these will do."}, *a["options"][at:]],
        )


def redescribed(rows):
    both(rows[:2], options=[o | {"description": "Pay up."} if o["key"] == "refund" else o for o in rows[0]["options"]])


FAULTS = [
    ("position-bias", answer_first, "the first option"),
    ("length-bias", longest_is_right, "the longest description"),
    ("half-order", golds_in_order, "half's answer"),
    ("word-overlap", descriptions_echoed, "40 of 40 pairs"),
    ("giveaway-word", not_means_deny, "'not' goes with 'deny'"),
    ("dominant-answer", always_refund, "'refund' is right for 50%"),
    ("never-right", idle_option, "'none'"),
    ("inconsistent-description", redescribed, "'refund' has 2"),
    ("hard-share", lambda rows: both(rows, difficulty="easy"), "0 of 40 are hard"),
    ("hard-share", lambda rows: both(rows, difficulty="hard"), "Add easy"),
    ("too-few-pairs", lambda rows: both(rows, group="template"), "1 independent pair"),
]


@pytest.mark.parametrize(("rule", "plant", "said"), FAULTS)
def test_a_weakness_is_reported_on_its_family(lint, rule, plant, said):
    rows = sound()
    plant(rows)
    (finding,) = lint(sound(family="other") + rows, "--select", rule)
    assert (finding["family"], finding["pair_id"]) == ("desk", None)
    assert said in finding["message"]


@pytest.mark.parametrize(
    ("rule", "plant"), [fault[:2] for fault in FAULTS if fault[0] not in ("inconsistent-description", "too-few-pairs")]
)
def test_what_chance_explains_passes(found, rule, plant):
    few, grouped = sound(2), sound()
    plant(few)
    plant(grouped)
    for number, pair in enumerate(in_pairs(grouped)):
        both(pair, group=f"template{number % 2}")
    assert found(few, "--select", rule) == []
    assert found(grouped, "--select", rule) == []


def test_a_slight_bias_in_a_large_family_passes(found):
    rows = sound(1500)
    answer_first(rows[:600])
    assert found(rows) == []
    Path("pairs.yaml").write_text("lint: {rules: {position-bias: {min_lead: 0.02}}}")
    assert found(rows) == [("position-bias", None)]


@pytest.mark.parametrize("fields", [{"type": "score"}, {"ordered": True}])
def test_scales_are_exempt_from_position(found, fields):
    rows = answer_first(sound())
    both(rows, **fields)
    assert found(rows) == []


def test_yes_or_no_pairs(found):
    rows = sound(keys=("yes", "no"))
    both(rows, type="noul", options=None)
    assert found(rows) == []
    for a, b in in_pairs(rows):
        a["gold"], b["gold"] = "yes", "no"
    assert found(rows) == [("half-order", None)]
    assert found(unpaired(rows)) == [("dominant-answer", None), ("never-right", None)]


def test_unpaired_items(found):
    assert found(unpaired(sound())) == []
    assert found(unpaired(answer_first(sound()))) == [("position-bias", None)]
    descriptions_echoed(rows := unpaired(sound()))
    assert found(rows) == [("word-overlap", None)]


def test_an_exam_describes_its_letters_anew_each_time(found):
    rows = unpaired(sound(keys="ABCD"))
    for row in rows:
        row["options"] = [{"key": key, "description": f"{row['id']} {key * 3}"} for key in "ABCD"]
    assert found(rows) == []


def test_a_rare_option_in_few_pairs_passes(found):
    rows = sound()
    both(rows[:6], options=options([*OPTIONS, "none"]))
    assert found(rows) == []


def test_sound_families_seldom_raise_an_alarm():
    random = Random(0)
    shapes = [(random.choice([20, 25, 50]), tuple("pqrstu"[: random.randint(2, 6)])) for _ in range(200)]
    rows = []
    for number, (size, keys) in enumerate(shapes):
        family = sound(size, family=f"f{number}-", keys=keys)
        for row in family:
            # Descriptions of unequal length, and edits from a small vocabulary that overlaps with them.
            row["options"] = [o | {"description": f"{o['key']}word" + "." * ord(o["key"])} for o in row["options"]]
            row["state"] += f" {random.choice([*keys, 'not'])}word"
        rows += family
    alarms = Counter(finding.rule for finding in lint_files(save(rows)).findings)
    assert sum(alarms.values()) <= 0.02 * len(shapes), alarms


@given(st.integers(0, 3000), st.floats(0, 1), st.floats(0.001, 0.999))
def test_the_binomial_tail_agrees_with_scipy(trials, share, chance):
    hits = round(share * trials)
    assert upper_tail(hits, trials, chance) == pytest.approx(binom.sf(hits - 1, trials, chance), rel=1e-8, abs=1e-200)
