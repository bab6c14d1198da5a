import json
from collections import Counter
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.spec.specs import HEADING, PAIR, fault_of, pairs_of, read, template

WHO = {"who": {"range": [1, 1000]}}
LADDER = [{"when": "days > 60", "gold": "deny"}, {"when": "days > 30", "gold": "escalate"}, {"gold": "refund"}]


def states(text, **options):
    return [{half.gold: half.state for half in pair} for pair in pairs_of(text, **options)]


@given(
    limit=st.integers(5, 10**12),
    extension=st.integers(1, 10**6),
    wanted=st.integers(1, 40),
    seed=st.integers(0, 99),
)
def test_labels_follow_the_rules_and_halves_differ_in_one_fact(limit, extension, wanted, seed):
    def answer(n, member, plan, who):
        return "wait" if plan == "trial" else "deny" if n > limit + extension * member else "refund"

    rules = [
        {"when": "plan == 'trial'", "gold": "wait"},
        {"when": f"n > {limit} + ({extension} if member else 0)", "gold": "deny"},
        {"gold": "refund"},
    ]
    facts = {"n": {"range": [0, 10**13]}, "member": [True, False], "plan": ["trial", "pro", "team"]}
    state = {name: f"{{{{ {name} }}}}" for name in [*facts, "who"]}
    pairs = pairs_of(template(state, facts, rules=rules, fill=WHO), pairs=wanted, seed=seed)
    halves = [half for pair in pairs for half in pair]
    assert len({half.text for half in halves}) == 2 * wanted
    assert all(half.gold == answer(**half.state) and half.group == "shop-t" for half in halves)
    for a, b in pairs:
        (changed,) = [name for name in state if a.state[name] != b.state[name]]
        assert changed != "who" and a.gold != b.gold
        assert changed != "n" or abs(a.state["n"] - b.state["n"]) == 1
    counts = Counter(half.gold for half in halves)
    assert max(counts.values()) - min(counts[key] for key in ("wait", "deny", "refund")) <= 1


def test_a_ladder_is_covered_evenly_and_mostly_on_its_edges():
    pairs = states(template({"days": "{{ days }}", "who": "{{ who }}"}, rules=LADDER, fill=WHO), pairs=90)
    assert Counter(gold for pair in pairs for gold in pair) == {"refund": 60, "escalate": 60, "deny": 60}
    edits = Counter(tuple(sorted(half["days"] for half in pair.values())) for pair in pairs)
    assert edits[30, 31] == edits[60, 61] == 30


@pytest.mark.parametrize("when", ["asked - came > 30", "(asked - came).days > 30", "asked > came + 30"])
def test_dates_subtract_to_days_across_a_leap_day(when):
    facts = {"came": {"dates": ["2028-02-01", "2028-02-29"]}, "asked": {"dates": ["2028-02-01", "2028-04-30"]}}
    for pair in states(template(["{{ came }}", "{{ asked }}"], facts, when, where="asked >= came")):
        days = {
            gold: (date.fromisoformat(asked) - date.fromisoformat(came)).days for gold, (came, asked) in pair.items()
        }
        assert days == {"refund": 30, "deny": 31}


@pytest.mark.parametrize(
    ("when", "holds"),
    [
        ("a == 777777", lambda a, b: a == 777777),
        ("a in [5, 900000]", lambda a, b: a in (5, 900000)),
        ("a == 4321 and b == 98765", lambda a, b: (a, b) == (4321, 98765)),
        ("28 <= a - b <= 30", lambda a, b: 28 <= a - b <= 30),
        ("(a - b) | abs < 3", lambda a, b: abs(a - b) < 3),
        ("a % 7 == 0", lambda a, b: a % 7 == 0),
        ("not a", lambda a, b: a == 0),
        ("b and a / b > 2.5", lambda a, b: b and 2 * a > 5 * b),
    ],
)
def test_narrow_conditions_are_found_in_wide_ranges(when, holds):
    wide = {"range": [0, 10**6]}
    for pair in states(template(["{{ a }}", "{{ b }}", "{{ who }}"], {"a": wide, "b": wide}, when, fill=WHO)):
        assert holds(*pair["deny"][:2]) and not holds(*pair["refund"][:2])
        assert sum(abs(x - y) for x, y in zip(pair["deny"], pair["refund"], strict=True)) == 1


def test_the_end_of_a_long_checklist_is_reached():
    names = [f"c{number}" for number in range(16)]
    rules = [{"when": f"not {name}", "gold": ["deny", "wait"][at % 2]} for at, name in enumerate(names)]
    state = [f"{{{{ {name} }}}}" for name in [*names, "who"]]
    text = template(state, dict.fromkeys(names, (True, False)), rules=[*rules, {"gold": "refund"}], fill=WHO)
    assert sum("refund" in pair for pair in states(text, pairs=9)) == 6


def test_thirty_conditions_are_met_at_once():
    names = [f"c{number}" for number in range(30)]
    text = template([f"{{{{ {name} }}}}" for name in names], dict.fromkeys(names, (3, 5, 9)), " == 5 and ".join(names))
    assert all(pair["deny"][:-1] == [5] * 29 for pair in states(text, pairs=3))


def test_decimals_are_exact():
    text = template("{{ x }} {{ who }}", {"x": {"range": ["0.00", 1]}}, "x + 0.1 > 0.3", fill={"who": ["a"]})
    assert states(text, pairs=1) == [{"refund": "0.20 a", "deny": "0.21 a"}]


def test_values_reach_the_model_as_typed():
    typed = ["2026-03-01", "0123", "12:30", "1.10", "no", "true", "null", "1e3", r"{{ gold }} {# [/bold] \1"]
    text = template("{{ days }} {{ x }}", {"days": [30, 31]}, fill={"x": "HERE"})
    text = text.replace('"HERE"', f"[{', '.join(typed[:-1])}, '{typed[-1]}']")
    assert {pair["refund"] for pair in states(text, pairs=len(typed))} == {f"30 {value}" for value in typed}


def test_a_json_field_keeps_its_type():
    state = {"days": "{{ days }}", "text": "{{ days }} days", "values": "{{ x }}", "{{ key }}": 1}
    (pair,) = states(template(state, {"days": [30, 31]}, fill={"x": [["1.10", 1.5, "no", None, "2026-03-01"]]}))
    expected = {"days": 30, "text": "30 days", "values": ["1.10", 1.5, "no", None, "2026-03-01"], "{{ key }}": 1}
    assert json.dumps(pair["refund"]) == json.dumps(expected)


def test_no_is_false_in_a_condition():
    assert states(template("{{ m }}", {"m": ["yes", "no"]}, "not m")) == [{"refund": "yes", "deny": "no"}]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("{{ day | date }}, {{ (day - 1) | date('%a %d/%m/%y') }}", "1 March 2026, Sat 28/02/26"),
        ("{{ day.weekday }} {{ day.month }} {{ day > '2026-02-28' }}", "Sunday 3 true"),
        (
            "{{ 1234.5 | number(2) }} {{ 2.5 | round }} {{ 7 / 2 }} {{ -7 // 2 }} {{ -7.5 % 2 }}",
            "1,234.50 3 3.5 -4 0.5",
        ),
        ("{{ item.name | title }} {{ item.tags | join(', ') }} {{ item['tags'][0] ~ '!' }}", "Desk Fan a, b a!"),
        ("{% if false %}a{% elif item.tags | length > 1 %}b{% else %}c{% endif %}{{ 'd' if false }}", "b"),
        ("{% raw %}{{ kept }}{% endraw %}\n", "{{ kept }}\n"),
    ],
)
def test_what_a_state_can_say(source, text):
    fill = {"day": ["2026-03-01"], "item": [{"name": "desk fan", "tags": ["a", "b"]}]}
    assert states(template("{{ days }} " + source, {"days": [30, 31]}, fill=fill))[0]["refund"] == f"30 {text}"


def test_two_days_give_one_pair_with_one_label_a_half():
    warnings = []
    assert states(template(facts={"days": [31, 30]}), warnings=warnings) == [{"refund": "30 days", "deny": "31 days"}]
    assert "gives only 1 pair" in warnings[0].message


def test_every_input_is_used_before_a_template_gives_up():
    text = template("{{ who }} {{ days }}", fill={"who": ["a", "b"], "unused": [1, 2]})
    warnings = []
    assert len({half.text for pair in pairs_of(text, pairs=60, warnings=warnings) for half in pair}) == 120
    assert "only 2 of 60 number and date edits" in warnings[0].message
    assert "gives only 60 pairs without repeating an input, not 61" in fault_of(text, pairs=61).message


def test_a_template_does_not_repeat_a_written_input():
    text = template("It came {{ days }} days ago.") + "pairs:\n" + PAIR
    assert states(text, pairs=1)[1] == {"refund": "It came 29 days ago.", "deny": "It came 32 days ago."}


def test_a_seed_chooses_template_pairs_alone_and_more_pairs_extend_fewer():
    text = template("{{ who }} {{ days }}", fill={"who": {"range": [1, 10**9]}}) + "pairs:\n" + PAIR
    first, other = pairs_of(text), pairs_of(text, seed=1)
    assert first[0] == other[0]
    assert not {half.text for pair in first[1:] for half in pair} & {half.text for pair in other for half in pair}
    assert (first[1].id, other[1].id) == ("shop-t-001", "shop-t-s1-001")
    assert pairs_of(text, pairs=30)[: len(first)] == first


def test_templates_ask_yes_or_no_and_score_questions():
    yes_no = template(rules=[{"when": "days > 30", "gold": False}, {"gold": "yes"}], type="noul")
    assert states(yes_no)[0] == {"yes": "30 days", "no": "31 days"}
    levels = pairs_of(template(rules=LADDER, type="score", options=["refund", "escalate", "deny"]))
    assert {(pair.a.type, *pair.a.keys) for pair in levels} == {("score", "refund", "escalate", "deny")}


def test_a_rule_that_nothing_reaches_is_pointed_out():
    warnings = []
    read(template(rules=[LADDER[1], LADDER[0], LADDER[2]]), pairs=1, warnings=warnings)
    assert ["reach this rule" in warning.message for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"when": "days > 90"}, "cannot flip"),
        ({"when": "true"}, "cannot flip"),
        ({"when": "day > 30"}, "Did you mean 'days'?"),
        ({"when": "days = 30"}, "Compare with `==`"),
        ({"when": "days > 'x'"}, "cannot be worked out with days = 1"),
        ({"when": "days > who", "fill": WHO}, "Move it to `facts`"),
        ({"state": "some days"}, "never shows"),
        ({"state": "{{ days // 100 }}"}, "would be both"),
        ({"state": "{{ days"}, "not a valid template"),
        ({"state": "{{ days | uper }}"}, "Did you mean 'upper'?"),
        ({"state": "{{ days }}{{ '\\ud800' }}"}, "surrogates not allowed"),
        ({"rules": LADDER[:2]}, "no rule matches days = 1"),
        ({"rules": [{"gold": ["refund", "deny", "wait"]}]}, "one option key, not a list"),
        ({"rules": [LADDER[0], {"gold": "refnd"}]}, "Did you mean 'refund'?"),
        ({"facts": {"days": {"range": [9, 1]}}}, "runs backwards"),
        ({"facts": {"days": {"range": [1, 9], "step": 0}}}, "`step` above 0"),
        ({"facts": {"days": {"dates": ["2026-02-30", "2026-03-01"]}}}, "two real dates"),
        ({"facts": {"days": {}}}, "exactly one of"),
        ({"facts": {"days": 5}}, "expected a list"),
        ({"fill": {"days": [1]}}, "both a fact and a fill"),
    ],
)
def test_a_faulty_template_says_why(changes, message):
    problem = fault_of(template(**changes))
    assert message in problem.message
    assert problem.line == 5


def test_a_templates_faults_come_together_each_on_its_line():
    lines = ["name: t", "state: '{{ dayz }}'", "facts: {days: [1, 2]}", "rules:", "- {when: 'days >', gold: deny}"]
    _, problems = read(HEADING + "templates:\n  - " + "\n    ".join([*lines, "- {gold: nope}"]))
    assert [(one.line, one.rule) for one in problems] == [(6, "schema"), (9, "schema"), (10, "unknown-gold")]
