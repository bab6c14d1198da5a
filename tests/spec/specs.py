"""Small specs for tests."""

import json
from pathlib import Path

from pairspec.core.yamlfile import parse_yaml
from pairspec.items.item import pair_up
from pairspec.spec.generator import items_from_spec

HEADING = """\
family: shop
question: What happens?
options: {refund: Money back, deny: Nothing, escalate: A person decides, wait: Ask later}
"""
PAIR = """\
  - state: It came 30 days ago.
    gold: refund
    edit: {replace: "30", with: "31", gold: deny}
"""
SPEC = HEADING + "pairs:\n" + PAIR


def template(state="{{ days }} days", facts=None, when="days > 30", rules=None, **more):
    """A spec with one template. JSON is YAML."""
    rules = rules or [{"when": when, "gold": "deny"}, {"gold": "refund"}]
    entry = {"name": "t", "state": state, "facts": facts or {"days": {"range": [1, 90]}}, "rules": rules} | more
    return f"{HEADING}templates:\n  - {json.dumps(entry)}\n"


def read(text, **options):
    problems = []
    items = items_from_spec(parse_yaml(text, "s.yaml", problems), "s.yaml", problems, **options)
    return items, problems


def pairs_of(text, **options):
    items, problems = read(text, **options)
    assert problems == []
    return pair_up(items)


def fault_of(text, **options):
    (problem,) = read(text, **options)[1]
    return problem


def write_spec(text=SPEC, name="shop"):
    path = Path(f"specs/{name}.yaml")
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path
