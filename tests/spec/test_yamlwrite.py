import json
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from pairspec.core.errors import InputError, PairsError
from pairspec.core.yamlfile import parse_yaml
from pairspec.core.yamlwrite import to_yaml
from pairspec.items.formats.read import items_from_rows, load_items
from pairspec.items.formats.rows import document_rows
from pairspec.items.formats.yaml_items import items_to_yaml
from pairspec.items.item import Item, Option

TRICKY = ["no", "Yes", "null", "0123", "1.10", "7", "2026-03-01", "<<", "- a", "a: b", "# c", "---", "\n", " ", "\x85"]
texts = st.text() | st.lists(st.sampled_from(TRICKY), max_size=5).map("".join)
scalars = (
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats(allow_nan=False, allow_infinity=False)
)
values = st.recursive(scalars | texts, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner))


@given(st.dictionaries(texts, values, min_size=1, max_size=4))
@example({"<<": {"a": 1}, "k" * 2000: [{"\x00" * 500: "a\n\nb\n"}, [["x\ny"], {}]], "tiny": 1e-07})
def test_any_json_comes_back_exactly(mapping):
    assert json.dumps(parse_yaml(to_yaml(mapping), "f")) == json.dumps(mapping)


def test_other_readers_see_text_as_text():
    mapping = {word: [word, {"k": word}] for word in TRICKY}
    assert yaml.safe_load(to_yaml(mapping)) == mapping


def test_items_that_share_little_come_back_the_same():
    options = (Option("no", "Refused"), Option("007", ""), Option("1", "One"))
    first = Item(id="1", state="a\nb", question="Q?", options=options, gold="no", extra={"format": 9, "n": 1})
    items = [
        first,
        replace(first, id="2", options=options[::-1], state={"a": [1, "1"]}, extra={"format": 9, "n": True}),
        replace(first, id="3", family="other", question="R?", type="score", options=(Option("no", "x"), options[2])),
    ]
    problems = []
    rows = document_rows(parse_yaml("".join(items_to_yaml(items)), "f"), "f", problems)
    loaded = items_from_rows(rows, "f", problems)
    assert (loaded, problems) == (items, [])
    assert loaded[1].extra["n"] is True


def test_the_public_items_come_back_the_same(public):
    items = load_items([public / "items"])
    Path("all.yaml").write_text("".join(items_to_yaml(items)), encoding="utf-8")
    assert load_items([Path("all.yaml")]) == items


def test_a_number_that_would_change_is_refused():
    with pytest.raises(PairsError, match="NaN cannot be kept"):
        to_yaml({"x": float("nan")})


def test_a_newer_format_is_refused():
    Path("new.yaml").write_text("# later\nformat: 2\nitems: []\n")
    with pytest.raises(InputError, match=r"new.yaml:2: the file has format 2.*Upgrade"):
        load_items([Path("new.yaml")])
