"""Templates with derived values, records, phrasings, limits, margins and distractors."""

import re
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairspec.core.yamlfile import parse_yaml
from pairspec.spec.reader import read_templates
from pairspec.spec.templates.expressions import Compiler
from tests.spec.specs import PAIR, fault_of, pairs_of, read, template

WHO = {"who": {"fake": "name"}}
LINES = {
    "lines": {
        "length": [1, 4],
        "records": {"kind": ["meal", "taxi"], "cost": {"range": [1, 90]}, "ref": {"pattern": "R###"}},
    }
}
EACH_LINE = [{"{% for l in lines %}": {"kind": "{{ l.kind }}", "cost": "{{ l.cost }}", "ref": "{{ l.ref }}"}}]
CLAIM = {
    "state": {"who": "{{ who }}", "lines": EACH_LINE},
    "facts": LINES,
    "fill": WHO,
    "limits": {"cap": [60, 80, 100]},
    "question": "Meals are capped at {{ cap }}.",
    "derived": {"meals": "lines | where(kind == 'meal')", "total": "meals | sum(cost)"},
    "rules": [
        {"name": "over", "when": "total > cap", "gold": "deny"},
        {"when": "lines | all(kind == 'taxi') and lines | count(cost > 50) >= 2", "gold": "escalate"},
        {"when": "lines | any(cost < 10)", "gold": "wait"},
        {"gold": "refund"},
    ],
}


def answer(state, question):
    lines = state["lines"]
    if sum(line["cost"] for line in lines if line["kind"] == "meal") > int(re.search("[0-9]+", question)[0]):
        return "deny"
    if all(line["kind"] == "taxi" for line in lines) and sum(line["cost"] > 50 for line in lines) >= 2:
        return "escalate"
    return "wait" if any(line["cost"] < 10 for line in lines) else "refund"


def changes(a, b):
    fields = [name for x, y in zip(a.state["lines"], b.state["lines"], strict=True) for name in x if x[name] != y[name]]
    return [f"lines.{name}" for name in fields] + ["who"] * (a.state["who"] != b.state["who"])


@settings(max_examples=10)
@given(st.integers(0, 999), st.sampled_from([{}, {"on_edge": 0.5}]))
def test_labels_follow_from_what_is_shown_and_one_field_of_one_record_changes(seed, options):
    pairs = pairs_of(template(**CLAIM, **options, pairs=24, same=12), seed=seed)
    assert Counter(pair.a.expect for pair in pairs) == {"flip": 24, "same": 12}
    for a, b in pairs:
        assert (a.question, a.options) == (b.question, b.options)
        assert [a.gold, b.gold] == [answer(half.state, half.question) for half in (a, b)]
        assert (a.gold == b.gold) == (a.expect == "same") == ("-same-" in a.id)
        assert changes(a, b) == [a.extra["fact"]]
        assert len({line["ref"] for line in a.state["lines"]}) == len(a.state["lines"])
    assert len({len(pair.a.state["lines"]) for pair in pairs}) > 1
    assert len({pair.a.question for pair in pairs}) > 1
    assert len({half.gold for pair in pairs for half in pair}) == 4


def test_a_value_from_each_domain_is_enough_to_label_render_and_ask():
    ((_, _, compiled),) = read_templates(parse_yaml(template(**CLAIM), "s.yaml"), "s.yaml", [])
    random, domains = Random(0), compiled.facts | compiled.fill
    for _ in range(200):
        scope = {name: domain.at(random.randrange(domain.size)) for name, domain in domains.items()}
        gold = compiled.golds[compiled.rule_for(scope)]
        assert gold == answer(compiled.render(scope), compiled.question_for(scope).text)
    assert all(Compiler(compiled.facts).condition(f"{name} == {name}").holds(scope) for name in compiled.facts)
    assert [name for name, domain in compiled.facts.items() if not domain.editable] == ["cap", "lines_length"]


def test_more_pairs_keep_the_inputs_of_fewer_and_the_share_of_same_pairs():
    text = template(**CLAIM, on_edge=0.5, same=2, distractors=["lines.ref"])
    few, many = ({pair.id: {half.text for half in pair} for pair in pairs_of(text, pairs=n)} for n in (10, 30))
    assert (len(few), len(many)) == (12, 36) and all(many[name] == texts for name, texts in few.items())
    assert {pair.a.extra["fact"] for pair in pairs_of(text) if pair.a.expect == "same"} == {"lines.ref"}


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            "{% for r in rows %}{{ loop.index }}/{{ loop.length }}{{ ', ' if not loop.last }}{% endfor %}",
            "1/3, 2/3, 3/3",
        ),
        ("{% for r in rows if r.position > 1 %}{{ loop.index0 }}{{ r.position }} {% endfor %}", "02 13 "),
        ("{% for r in rows | where(n > 9) %}x{% else %}none{% endfor %}", "none"),
        (
            "{{ rows | sum(n * position) }} {{ rows | count }} {{ rows | length }} {{ rows | max(position) }}",
            "30 3 3 3",
        ),
        ("{{ rows | where(position < 3) | last(position) }} {{ rows | where(false) | first(n, 'no') }}", "2 no"),
        ("{{ rows | map(n) | join('+') }} {{ rows | map(n) | unique | sum }}", "5+5+5 5"),
        ("{% for r in rows %}{{ rows | count(position < r.position) }}{% endfor %}", "012"),
        ("{% for days in rows %}{{ twice > 50 }} {% endfor %}", "true true true "),
    ],
)
def test_what_a_state_can_say_of_records(source, text):
    fill = {"rows": {"length": [3, 3], "records": {"n": [5]}}}
    (pair,) = pairs_of(template("{{ days }} " + source, {"days": [30, 31]}, fill=fill, derived={"twice": "2 * days"}))
    assert pair.a.state[3:] == text


def test_an_entry_of_a_json_list_can_be_conditional():
    (pair,) = pairs_of(template(["x", {"{% if late %}": {"flag": 1}}], {"late": [True, False]}, "late"))
    assert {half.gold: half.state for half in pair} == {"deny": ["x", {"flag": 1}], "refund": ["x"]}


def test_both_halves_use_one_phrasing():
    fill = WHO | {"text": {"phrasings": ["It took {{ days }} days.", "Day {{ days }}, says {{ who }}."]}}
    pairs = pairs_of(template("{{ who }}: {{ text }}", fill=fill), pairs=20)
    assert all(a.state.replace("31", "30") == b.state.replace("31", "30") for a, b in pairs)
    assert {"took" in pair.a.state for pair in pairs} == {True, False}


def test_a_margin_keeps_every_input_from_the_edge_whichever_fact_is_edited():
    facts = {
        "errors": {"range": [0, 4000], "margin": 100},
        "calls": {"range": [150_000, 250_000], "edit": False},
        "held": [True, False],
    }
    rules = [{"when": "errors / calls > 0.01", "gold": "deny"}, {"when": "held", "gold": "wait"}, {"gold": "refund"}]
    pairs = pairs_of(template(["{{ errors }}", "{{ calls }}", "{{ held }}"], facts, rules=rules), pairs=150)
    assert {pair.a.extra["fact"] for pair in pairs} == {"errors", "held"}
    assert all(abs(half.state[0] - Fraction(half.state[1], 100)) >= 100 for pair in pairs for half in pair)


@pytest.mark.parametrize(("share", "fewest", "most"), [(0, 0, 0), (0.4, 60, 100), (1, 200, 200)])
def test_edits_on_the_edge_are_mixed_with_ones_plainly_past_it(share, fewest, most):
    pairs = pairs_of(template(["{{ days }}", "{{ who }}"], fill=WHO, on_edge=share), pairs=200)
    edits = [sorted(half.state[0] for half in pair) for pair in pairs]
    assert fewest <= edits.count([30, 31]) <= most
    assert all(edit == [30, 31] or (edit[0] <= 26 and edit[1] >= 35) for edit in edits)


def test_made_up_values_never_meet_in_one_input_and_are_fixed_by_the_seed():
    fill = {f"n{at}": {"fake": "first_name"} for at in range(40)} | {
        "mail": {"fake": "email"},
        "id": {"pattern": "?-#%"},
    }
    pairs = pairs_of(template([f"{{{{ {name} }}}}" for name in ["days", *fill]], fill=fill))
    for _, *names, mail, code in (pair.a.state for pair in pairs):
        assert len({*names, mail.partition(".")[0].title()}) == 41
        assert mail.endswith(".example") and re.fullmatch("[A-Z]-[0-9][0-9a-f]", code)
    assert pairs[0].a.state[-2:] == ["hana.okafor@bluefen.example", "G-8d"]


def test_each_half_explains_its_label():
    facts = {"asked": [40, 41], "came": {"values": [10], "edit": False}, "member": [False]}
    rules = [{"name": "late", "when": "days > 30 and not member", "gold": "deny"}, {"gold": "refund"}]
    text = template("{{ asked }} {{ came }} {{ member }}", facts, rules=rules, derived={"days": "asked - came"})
    (pair,) = pairs_of(text)
    assert {half.gold: half.extra["why"] for half in pair} == {
        "deny": "Rule 'late' applies: days > 30 and not member, with days = 31, member = false. Here asked = 41.",
        "refund": "Rule 'late' does not apply: days > 30 and not member, with days = 30, member = false. "
        "Rule 2 applies, as no earlier rule does. Here asked = 40.",
    }
    assert [pair.b.extra[name] for name in ("rule", "fact", "steps")] == ["t/late", "asked", 3]


@pytest.mark.parametrize(
    ("state", "when", "steps"),
    [
        ("{{ days }}", "days > 30", 1),
        ("{{ days }}", "days > 30 or days > 80", 1),
        ("{{ days + 7 }}", "days > 30", 2),
        ("{{ days }}", "days + 1 + 2 - 3 > 30", 2),
        ("{{ days }}", "(days + 1) * 2 > 30 and true and true", 4),
        ("{{ days }}", "(1 if days > 30 else 0) == 1", 2),
    ],
)
def test_steps_count_the_work_between_the_fact_and_the_answer(state, when, steps):
    assert pairs_of(template(state, when=when), pairs=1)[0].a.extra["steps"] == steps


def test_a_field_of_the_authors_own_is_kept():
    (pair,) = pairs_of(template(extra={"rule": "mine", "why": "so"}), pairs=1)
    assert (pair.a.extra["rule"], pair.a.extra["why"]) == ("mine", "so")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (template(question="Over {{ limit }}?"), "{{ limit }} reaches the model as it stands"),
        (
            template(limits={"n": [1]}).replace("What happens?", "Over {{ n }}?") + "pairs:\n" + PAIR,
            "written pairs share",
        ),
        (template(EACH_LINE, LINES, "lines_1_cost > 5 or lines_3_cost > 5"), "Test `lines_length` first"),
    ],
)
def test_what_may_mislead_gets_a_warning(text, message):
    warnings = []
    assert read(text, pairs=1, warnings=warnings)[1] == []
    assert [message in warning.message for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"question": "Capped."}, "the question never shows"),
        ({"question": "{{ cap }} for {{ who }}"}, "Move it to `limits`"),
        ({"state": [{"{% for l in lines %}": "{{ l.kind }}"}]}, "'lines.cost', which the state never shows"),
        ({"state": "{% for l in lines %}{{ l.cots }}{% endfor %}"}, "Did you mean 'cost'?"),
        ({"state": "{{ lines }}"}, "needs a loop"),
        ({"state": [*EACH_LINE, "{{ meals | first(cost) }}"]}, "give it a second argument"),
        ({"derived": {"total": "lines | count(kind == 'Meal')"}}, "Write 'meal'"),
        ({"derived": {"total": "lines | sum"}}, "as in `sum(amount)`"),
        ({"derived": {"total": "lines | sum('cost')"}}, "without quotes"),
        ({"derived": {"total": "lines | sum(cots)"}}, "Did you mean 'cost'?"),
        ({"derived": {"total": "other", "other": "total + 1"}}, "by way of itself"),
        ({"derived": {"total": "who | length"}}, "Move it to `facts`"),
        ({"derived": {"total": "1", "who": "2"}}, "both a fill value and a derived value"),
        ({"facts": {"lines": {"records": {"a": [1]}}}}, "goes with `length`"),
        ({"facts": {"lines": {"records": {"a": [1]}, "length": [3, 2]}}}, "the fewest records and the most"),
        ({"fill": {"who": {"pattern": "#" * 19}}}, "10^18 values"),
        ({"fill": {"who": {"values": [1], "margin": 1}}}, "`margin` goes with"),
        ({"distractors": ["woh"]}, "Did you mean 'who'?"),
    ],
)
def test_a_faulty_policy_says_why(changed, message):
    assert message in fault_of(template(**CLAIM | changed)).message


def test_a_phrasing_that_hides_a_deciding_fact_is_refused():
    fill = {"text": {"phrasings": ["It took {{ days }} days.", "It took a while."]}}
    assert "some phrasings leave out" in fault_of(template("{{ text }}", fill=fill)).message


def test_what_cannot_be_drawn_is_refused():
    assert "0 of 2 `expect: same` pairs" in fault_of(template(facts={"days": [30, 31]}, same=2)).message
    assert "narrow any `margin`" in fault_of(template(facts={"days": {"range": [1, 90], "margin": 40}})).message
