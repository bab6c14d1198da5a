"""Changing a spec in place, whatever its layout."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairspec.authoring.editing.specfile import SpecFile
from pairspec.core.errors import PairsError
from pairspec.spec.starter import BUNDLED

PATH = Path("spec.yaml")
TOP = "# tête 日本\nfamily: f\nquestion: Q?\noptions: {a: A., b: B., c: C.}\n"
EDIT = "{replace: x, with: y, gold: b}"
ENTRIES = [
    {"state": f"é😀 x {n}", "draft": True, "gold": "a", "edit": {"replace": "x", "with": "y", "gold": "b"}}
    for n in range(3)
]
DOCUMENT = {"family": "f", "question": "Q?", "options": {"a": "A.", "b": "B.", "c": "C."}, "pairs": ENTRIES}


def block(entry, end=""):
    return TOP + "pairs: # kept\n" + "".join(entry.replace("N", str(n)) for n in range(3)) + end


LAYOUTS = {
    "usual": block(f"  - state: é😀 x N\n    draft: true\n    gold: a # kept\n    edit: {EDIT}\n\n", "# kept\n"),
    "flush": block(
        "- draft: true\n  gold:\n    a\n  edit:\n    gold: 'b'\n    replace: x\n    with:\n  state: x N z\n"
    ),
    "lone dash": block(f"  -\n      gold: a\n      edit: {EDIT}\n      state: |\n        x N\n        # words\n\n"),
    "kept lines": block(f"  - gold: a\n    edit: {EDIT}\n    state: |+\n      x N\n\n", "templates: []\n"),
    "flow entries": block(f"  - {{draft: true, state: x N, gold: a, edit: {EDIT}}} # kept\n"),
    "no last newline": block(f"  - state: x N\n    gold: a\n    edit: {EDIT}\n    draft: true\n").rstrip(),
    "json": json.dumps(DOCUMENT, indent=2, ensure_ascii=False),
    "one line": json.dumps(DOCUMENT, separators=(",", ":"), ensure_ascii=False),
}
NEW = {"state": "new\nx", "gold": "c", "edit": {"replace": "x", "with": "z", "gold": "a"}}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("pair_id", ["f-001", "f-002", "f-003"])
def test_every_change_works_in_every_layout(layout, newline, pair_id):
    spec = SpecFile(PATH, LAYOUTS[layout].replace("\n", newline))
    a, b = spec.pairs[pair_id]
    relabelled = spec.relabelled(pair_id, {a.text: "c", b.text: a.gold}).signed(pair_id)
    assert [(half.gold, half.options) for half in relabelled.pairs[pair_id]] == [("c", a.options), (a.gold, a.options)]
    assert relabelled.pairs[pair_id].signed_off and "draft" not in relabelled.pairs[pair_id].a.extra
    assert list(spec.without(pair_id).pairs) == [id for id in spec.pairs if id != pair_id]
    assert spec.with_source(pair_id, spec.source_of(pair_id)).items == spec.items
    appended = spec.appended([NEW, NEW | {"state": {"<<": ["x", 1.5, None]}}])
    assert appended.items[:6] == spec.items and len(appended.pairs) == 5
    for changed in (relabelled, appended):
        assert changed.text.count("# kept") == spec.text.count("# kept")
        assert newline == "\n" or newline not in spec.text or "\n" not in changed.text.replace(newline, "")
    while spec.pairs:
        spec = spec.without(next(iter(spec.pairs)))
    assert len(spec.appended([NEW]).pairs) == 1


@pytest.mark.parametrize("end", ["", "pairs:", "pairs: []  # kept\n", "pairs: null\ncanary: z\n", "pairs:\n# kept\n"])
def test_the_first_pair_can_be_added(end):
    spec = SpecFile(PATH, TOP + end).appended([NEW])
    assert spec.entries == [NEW] and spec.text.count("# kept") == end.count("# kept")


def test_an_appended_pair_takes_a_free_id():
    spec = SpecFile(PATH, TOP).appended([NEW | {"id": 2}, NEW | {"id": 1}])
    assert list(spec.appended([NEW, NEW]).pairs) == ["f-002", "f-001", "f-003", "f-004"]


def test_text_shared_through_an_alias_is_not_changed():
    spec = SpecFile(PATH, TOP + f"pairs:\n- &one {{state: x 1, gold: a, edit: {EDIT}}}\n- {{<<: *one, state: x 2}}\n")
    assert spec.signed("f-002").pairs["f-002"].signed_off
    with pytest.raises(PairsError, match="by hand"):
        spec.relabelled("f-001", {"x 1": "c", "y 1": "b"})


texts = st.text(st.sampled_from("\n\r\t #:-'\"\\{[&*!|>%é\x00\x85\u2028\ufeff😀k1"))
values = st.recursive(texts | st.integers(-9, 9) | st.booleans(), lambda v: st.lists(v) | st.dictionaries(texts, v))


@given(st.sampled_from(sorted(LAYOUTS)), texts, values)
def test_any_state_comes_back_as_it_was_appended(layout, text, value):
    entries = [NEW | {"state": text + "x"}, NEW | {"state": [value, "x"]}]
    assert SpecFile(PATH, LAYOUTS[layout]).appended(entries).entries[3:] == entries


@pytest.mark.parametrize("seed", range(5))
def test_relabelling_and_dropping_leave_every_request_as_it_was(seed):
    rng = random.Random(seed)
    golds = [rng.sample("abc", 2) for _ in range(12)]
    entries = [
        NEW | {"state": f"x {n}", "gold": a, "edit": NEW["edit"] | {"gold": b}} for n, (a, b) in enumerate(golds)
    ]
    spec = SpecFile(PATH, TOP).appended(entries)
    asked = {(item.id, item.state, item.options) for item in spec.items}
    for _ in range(8):
        pair = rng.choice(list(spec.pairs.values()))
        new = dict(zip((half.text for half in pair), rng.sample("abc", 2), strict=True))
        dropped = spec.changed(pair.id, {"dropped": True})
        spec = rng.choice([dropped, spec.relabelled(pair.id, new)])
        assert asked.issuperset((item.id, item.state, item.options) for item in spec.items)


@pytest.mark.parametrize("path", sorted(BUNDLED.glob("*.yaml")), ids=lambda path: path.stem)
def test_signing_off_a_pair_of_a_real_spec_adds_one_line_and_changes_no_other(path):
    spec = SpecFile(path)
    changed = spec.signed(list(spec.pairs)[7]).text.splitlines()
    assert [line for line in changed if "signed_off" not in line] == spec.text.splitlines()


def test_scalars_keep_their_spelling():
    extra = "extra: {a: 007, b: 1.10, c: 2026-13-45, d: no, e: 12:30, f: ~, g: '7', h: 1e3}\n"
    assert extra in SpecFile(PATH, TOP + extra).appended([NEW]).text
