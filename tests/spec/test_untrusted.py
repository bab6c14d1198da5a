import json
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.spec.specs import SPEC, fault_of, read, template, write_spec

DAYS = "{{ days }} "
BIG = {"big": ["x" * 50_000]}
SLOW = " or ".join(f"(days * {factor}) % 1000003 == b" for factor in range(2, 80))
ROWS = {"days": [30, 31], "rows": {"records": {"n": [1, 2]}, "length": [50, 50]}}
DOUBLING = {"d0": "days"} | {f"d{n}": f"d{n - 1} + d{n - 1}" for n in range(1, 40)}
ECHOES = {"p0": ["x"]} | {f"p{n}": {"phrasings": [f"{{{{ p{n - 1} }}}}" * 9]} for n in range(1, 20)}
NESTED = reduce(lambda inner, _: [{"{% for r in rows %}": inner}], range(8), [0] * 1000)
TOO_MUCH = {
    "nested_loops": (template(DAYS + "{% for r in rows %}" * 9 + "{% endfor %}" * 9, ROWS), "300,000 parts"),
    "nested_lists": (template([DAYS, NESTED], ROWS), "300,000 parts"),
    "nested_sums": (template(DAYS, ROWS, "rows | sum(" * 9 + "n" + ")" * 9 + " > days"), "300,000 parts"),
    "long_body": (template(DAYS + "{% for r in rows %}" + "x" * 90_000 + "{% endfor %}", ROWS), "1,000,000 characters"),
    "derived": (template(when="d39 > 5", derived=DOUBLING), "300,000 parts"),
    "phrasings": (template(DAYS + "{{ p19 }}", fill=ECHOES), "300,000 parts"),
    "policy": (template(question="{{ big }}" * 100, limits=BIG), "1,000,000 characters"),
    "same": (template(same=500_000), "limit of 500,000 pairs"),
    "repeat": (template(DAYS + "{{ 'a' * 10000000000 }}"), "takes two numbers"),
    "power": (template(DAYS + "{{ 'a'*10**10 }}"), "no `**`"),
    "tower": (template(when="days > 9**9**9"), "no `**`"),
    "product": (template(when="days" + " * 99999999" * 50), "limit of 18 digits"),
    "loops": (template("{% for a in range(99999) %}{% for b in range(99999) %}x{% endfor %}{% endfor %}"), "no loops"),
    "doubling": (template("{% set a = 'x' %}" + "{% set a = a ~ a %}" * 60 + DAYS), "not offered"),
    "escapes": (template(DAYS + "{{ " + "[" * 40 + "'\"'" + "]|string" * 40 + " }}"), "limit"),
    "padding": (template(DAYS + "{{ '%9999999999d' % 1 }}"), "takes two numbers"),
    "centre": (template(DAYS + "{{ 'a' | center(9999999999) }}"), "no filter"),
    "places": (template(DAYS + "{{ 1 | number(999999999) }}"), "0 to 9 places"),
    "range": (template(facts={"days": {"range": [1, 10**30]}}), "limit of 18 digits"),
    "nesting": (template(when="(" * 5000 + "days" + ")" * 5000), "nested deeper"),
    "wide": (template(DAYS + "{{ big }}" * 10_000, fill=BIG), "limit of 1,000,000 characters"),
    "rule": (template(facts={"days": [1]} | BIG, when="~".join(["big"] * 10_000), state="{{days}}{{big}}"), "limit"),
    "many": (template(DAYS + "{{ big }}", fill=BIG, pairs=100_000), "limit of 250,000,000 characters"),
    "count": (template(pairs=10**9), "500000"),
    "question": (template(facts={"days": {"range": [-9999, 9999]}}, question="q" * 10**6, pairs=600), "1 GiB"),
    "search": (
        template(DAYS + "{{ b }}", {"days": {"range": [1, 10**12]}, "b": {"range": [1, 10**6]}}, SLOW, pairs=10**5),
        "limit",
    ),
}
UNDER_A_CAP = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from pairspec.api.generating import generate
from pairspec.core.errors import PairsError
for spec in sys.argv[1:]:
    try:
        generate(spec)
    except PairsError as error:
        print(json.dumps(str(error)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")
def test_too_much_work_is_refused_under_a_memory_cap():
    specs = [write_spec(text, name) for name, (text, _) in TOO_MUCH.items()]
    done = subprocess.run([sys.executable, "-c", UNDER_A_CAP, *specs], capture_output=True, text=True, check=True)
    for (_, expected), message in zip(TOO_MUCH.values(), map(json.loads, done.stdout.splitlines()), strict=True):
        assert expected in message
    assert not Path("items").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ ''.__class__ }}", "has no field '__class__'"),
        ("{{ days['__class__'] }}", "has no field '__class__'"),
        ("{{ days | attr('real') }}", "no filter 'attr'"),
        ("{{ cycler.__init__.__globals__ }}", "not a fact"),
        ("{{ open('marker', 'w') }}", "cannot call"),
        ("{{ '{0.__class__}'.format(days) }}", "cannot call"),
        ("{% include 'pairs.yaml' %}", "not offered"),
    ],
)
def test_a_template_cannot_reach_python(source, message):
    assert message in fault_of(template(DAYS + source)).message


def test_a_python_tag_is_only_data():
    items, _ = read(SPEC + "extra: {x: !!python/object/apply:os.mkdir [marker]}\n")
    assert items[0].extra["x"] == ["marker"]
    assert not Path("marker").exists()


WORDS = ["days", "day", "x", "rows", "at", "30", "0", "1.5", "'a'", "'2026-03-01'", "none", "true"]
OPERATORS = ["+", "-", "*", "/", "//", "%", "~", ">", "==", "in", "and", "or", "if"]
ENDINGS = ["|abs", "|date", "|date(1)", "|round(1)", "|join", "|max", "|length", "|int", "|number", ".a", "[0]", "[1:]"]
ENDINGS += ["|hours", "|at('09:00')", "|zone('+01:00')", "|business_days(day)", "|add_business_days(days)", ".hours"]
ENDINGS += ["|sum", "|unique", "|count", "|sum(n)", "|where(n > 1)", "|first(n, 0)", "|map(n)", "|any(x)"]
expressions = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(OPERATORS), inner)
        | st.builds("({}){}".format, inner, st.sampled_from(ENDINGS))
        | st.builds("[{}, -{}]".format, inner, inner)
    ),
    max_leaves=5,
)


@settings(max_examples=200)
@given(expressions, st.booleans())
def test_any_expression_gives_pairs_or_a_message(expression, as_rule):
    facts = {"days": {"range": [0, 40]}, "day": ["2026-03-01", "9999-12-31"], "x": [[], {"a": 1}, "no"]}
    facts |= {"rows": {"records": {"n": [1, 2]}, "length": [0, 2]}, "at": {"times": ["2026-03-01T00:00Z"] * 2}}
    shown = "{{ days }} {{ day }} {{ x }} {{ at }} {{ rows | map(n) }}"
    state = [shown, "" if as_rule else f"{{{{ {expression} }}}}"]
    items, problems = read(template(state, facts, expression if as_rule else "days > 30"), pairs=2)
    assert len(items) == (0 if problems else 4)
    json.dumps([item.state for item in items], allow_nan=False)
