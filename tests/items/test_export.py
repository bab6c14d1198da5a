import csv
import json
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairspec.api.inputs import load
from pairspec.items.formats.record import to_row
from pairspec.items.formats.write import write_items
from tests.items.samples import FORMATS, pair, row, save

AWKWARD = [
    *["007", "7", "-1", "1.0", "1.10", "1e-07", "true", "null", "None", "no", "2026-03-01", "12345678901234567890"],
    *['{"a": 1}', "[1]", '"quoted"', "=1+1", "'=1", "''", "'", "@x", "+1", " =1", "\t=1", "a;=1", "a|b", "a: b", "id"],
    *["a\r\nb", "a\rb", "a\n", "\x00", "\x1b[31m", "\x85", "\u2028", "\ufeff", "\uffff", "_x0041_", "<r>x</r>", "#N/A"],
    *['{"id": 7} {{ gold }} {# [/bold] \\1', "Łódź ≤ 30 日", "😀", "sep=;", "(continued)"],
]
TEXT = st.sampled_from(AWKWARD) | st.text("ab '\"=-,;|\t\r\n[]{}1._x", max_size=6) | st.text(max_size=6)
FILLED = TEXT.filter(str.strip)
SCALARS = (
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats(allow_nan=False, allow_infinity=False)
)
VALUES = st.recursive(SCALARS | TEXT, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=4)
EXTRAS = st.dictionaries(
    st.sampled_from(["note", "=cmd", "7", "Lang", "split", "gold_score", "family"]), VALUES, max_size=3
)


@st.composite
def item_sets(draw):
    rows = []
    for id in draw(st.lists(FILLED, min_size=1, max_size=3, unique_by=str.strip)):
        keys = draw(st.lists(FILLED, min_size=2, max_size=3, unique_by=str.strip))
        fields = {name: draw(FILLED) for name in ("category", "question")}
        fields |= {name: draw(st.none() | TEXT) for name in ("edit", "group")}
        state = draw(FILLED | st.lists(VALUES, max_size=2) | st.dictionaries(TEXT, VALUES, max_size=2))
        options = {key: draw(TEXT) for key in keys}
        rows.append(draw(EXTRAS) | row(id, state=state, options=options, gold=keys[0], **fields))
    return load(rows)


def spelt(items):
    """Tells 1 from 1.0 and from true, which `==` does not."""
    return [json.dumps(dict(sorted(to_row(item).items()))) for item in items]


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=30)
@given(items=item_sets())
def test_any_items_read_back_equal(tmp_path_factory, suffix, items):
    path = tmp_path_factory.getbasetemp() / f"items{suffix}"
    write_items(items, path)
    assert spelt(load(path)) == spelt(items)


@pytest.mark.parametrize("suffix", FORMATS)
def test_awkward_items_are_exported_and_read_back(pairs, suffix):
    texts = [text for text in AWKWARD if text.strip()]
    rows = [row(f"i{at}", state=text, question=text, group=text, note=text) for at, text in enumerate(texts)]
    rows += [row("long", state="=😀 \n" * 20_000, note=" " * 40_000), row("noul", type="noul", options=None, gold="no")]
    save("items/a.jsonl", rows + pair(difficulty="hard", flag=True, count=1, share=1.0, empty="", nothing=None))
    result = pairs("export", "--out", f"out{suffix}")
    assert (result.stdout, result.stderr) == (f"Wrote {len(rows) + 2} items to out{suffix}.\n", "")
    assert spelt(load(f"out{suffix}")) == spelt(load("items"))


FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_no_cell_is_a_formula(suffix):
    path = Path(f"out{suffix}")
    write_items(load([row(f"={at}", state=text, **{"=name": text}) for at, text in enumerate(FORMULAS)]), path)
    if suffix == ".xlsx":
        cells = [cell for cells in openpyxl.load_workbook(path).active for cell in cells]
        assert {cell.data_type for cell in cells} == {"s"}
        texts = [cell.value for cell in cells]
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            texts = [cell for cells in csv.reader(file, delimiter="," if suffix == ".csv" else "\t") for cell in cells]
    assert sum(text.startswith("'") for text in texts) == 3 * len(FORMULAS) + 1
    assert not [text for text in texts if text[0] in "=+-@\t\r ＝"]


def test_csv_tells_excel_that_it_is_utf_8():
    write_items(load([row(state="Łódź")]), Path("out.csv"))
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("out", ["items/a.jsonl", "link.jsonl", "pairs.yaml"])
def test_an_input_is_never_overwritten(pairs, out):
    Path("link.jsonl").symlink_to(save("items/a.jsonl", pair()))
    save("pairs.yaml", "models: {}")
    before = Path(out).read_bytes()
    result = pairs("export", "--out", out)
    assert (result.exit_code, Path(out).read_bytes()) == (2, before)
    assert "is an input" in result.stderr


def test_a_wrong_destination_is_pointed_out(pairs):
    save("items/a.jsonl", pair())
    assert "Use one of .yaml" in pairs("export", "--out", "a.txt").stderr
    assert "will read it as items" in pairs("export", "--out", "items/copy.csv").stderr


def test_a_sample_is_exported(pairs):
    save("items/a.jsonl", pair("p") + pair("q"))
    result = pairs("export", "--limit", 1, "--out", "one.csv", "--format", "json")
    assert json.loads(result.stdout) == {"out": "one.csv", "rows": 2, "run": None, "notes": []}


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx"])
def test_exported_answers_give_the_same_report(pairs, suffix):
    save("items/a.jsonl", pair("p") + pair("q", state="day 99"))
    save("exported_model.py", "def f(item):\n    return '?' if '99' in str(item) else {'refund': 0.7, 'deny': 0.3}\n")
    save("pairs.yaml", "models:\n  mine: {model: 'python:exported_model:f'}\n")
    [stored] = json.loads(pairs("run", "-m", "mine", "--format", "json").stdout)["runs"]
    assert (
        pairs("export", "-m", "mine", "--out", f"mine{suffix}").stdout == f"Wrote 4 answers of mine to mine{suffix}.\n"
    )
    [read] = json.loads(pairs("report", "--answers", f"mine{suffix}", "--format", "json").stdout)["runs"]
    figures = ["accuracy", "pair_accuracy_ci", "unusable", "ece", "brier", "latency_p50_ms", "cost_per_task_usd"]
    assert (stored["accuracy"], stored["unusable"]) == (0.5, 0.25)
    assert [read[name] for name in figures] == [stored[name] for name in figures]


def test_a_run_that_was_never_made_writes_nothing(pairs):
    save("items/a.jsonl", pair())
    assert pairs("export", "-m", "tev", "--out", "a.csv").exit_code == 2
    assert not Path("a.csv").exists()
