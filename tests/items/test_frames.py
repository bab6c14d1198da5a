"""Data that is already in memory."""

from pathlib import Path

import numpy as np
import pyarrow
import pytest

import pairspec
from pairspec.core.errors import PairsError
from tests.items.samples import pair, row
from tests.items.test_import import PLAIN


class Polars:
    """The two members by which a polars frame is known."""

    def __init__(self, rows):
        self.rows, self.columns = rows, list(rows[0])

    def to_dicts(self):
        return self.rows


def pandas_frame(rows):
    return pytest.importorskip("pandas").DataFrame(rows)


@pytest.fixture(
    params=[pandas_frame, lambda rows: pandas_frame(rows).convert_dtypes(), Polars, pyarrow.Table.from_pylist]
)
def frame(request):
    return request.param


def test_a_frame_is_loaded_run_and_exported(frame):
    a, b = pair()
    data = frame([a | {"pair_id": 7, "n": 1}, b | {"pair_id": 7, "n": 2}, row("c", pair_id=None, n=None)])
    items = pairspec.load(data)
    assert [(item.pair_id, item.extra) for item in items] == [("7", {"n": 1}), ("7", {"n": 2}), (None, {})]
    assert len(pairspec.run(data, "keyword").rows()) == 3
    assert pairspec.load(pairspec.export(data, out="a.jsonl").out) == items


def test_a_frame_is_imported(frame):
    data = frame([{"Text": "a", "label": 0}, {"Text": "b", "label": None}, {"Text": "c", "label": 1}])
    result = pairspec.import_items(data, **PLAIN, skip_invalid=True)
    assert [(item.id, item.gold) for item in result.items] == [("data-1", "0"), ("data-3", "1")]
    assert list(map(str, result.skipped)) == ["<data>:2: 'label' is empty. Fill it in."]
    with pytest.raises(PairsError, match=r"no column 'id' or .* among: Text, label.*import_items"):
        pairspec.load(data)


def test_dicts_may_hold_numpy_values():
    given = row(np.int64(1), state={"days": np.int32(3)}, options=np.array(["refund", "deny"]), x=np.float32("nan"))
    [item] = pairspec.load(given)
    assert (item.id, item.state, item.keys, item.extra) == ("1", {"days": 3}, ["refund", "deny"], {})
    rows = ({"text": np.str_("a"), "label": np.bool_(label)} for label in (True, False))
    assert [item.gold for item in pairspec.import_items(rows, **PLAIN, type="noul").items] == ["yes", "no"]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: pairspec.run(len, "items"), "Give the items first, then the models"),
        (lambda: pairspec.load([row(), 3]), "a data frame, not 3"),
        (lambda: pairspec.load(None), "a data frame, not None"),
        (lambda: pairspec.import_items([("a", "x")], **PLAIN), "a data frame, not ('a', 'x')"),
        (lambda: pairspec.import_items(3, **PLAIN), "a data frame, not 3"),
        (lambda: pairspec.import_items([row()], label="gold"), "Missing state, question."),
        (lambda: pairspec.lint(Polars([row()])), "A data frame is not read here"),
    ],
)
def test_anything_else_is_refused(call, expected):
    with pytest.raises(PairsError) as caught:
        call()
    assert expected in str(caught.value)


def test_missing_items_are_to_be_generated_where_there_are_specs(pairs):
    assert "`pairs init`" in pairs("run", "-m", "keyword").stderr
    Path("specs").mkdir()
    assert "`pairs generate`" in pairs("run", "-m", "keyword").stderr
