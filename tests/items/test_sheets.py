"""Importing a sheet that somebody else made."""

import shlex

import openpyxl
import pytest

from pairspec.api.inputs import load
from pairspec.items.formats.guessing import label_slips
from pairspec.items.formats.rows import read_rows
from tests.items.samples import save
from tests.items.test_import import FLAGS, halves, imported

WIDE = """Original review;Sentiment;Rewritten review;New sentiment
The soup arrived hot;Positive;The soup arrived cold;Negative
Service was slow;Negative;Service was quick, for once;Positive
The bread was fresh;Positive;The bread was stale;Negative
"""
LONG = "Pair #,Review,Label\n" + "".join(f"{n},Dish {n} was fine,good\n{n},Dish {n} was cold,bad\n" for n in range(3))


def test_slips_in_labels_are_bad_rows_unless_they_are_options(pairs):
    labels = [*["Positive", "Negative"] * 3, "Postive", "Neg", "?"]
    save("d.csv", "text,label\n" + "".join(f"t{at},{label}\n" for at, label in enumerate(labels)))
    refused = pairs("import", "d.csv", *FLAGS)
    assert refused.exit_code == 2
    for expected in (
        "d.csv:8: the label 'Postive' is rare, and looks like 'Positive'",
        "d.csv:9: the label 'Neg' is rare, and looks like 'Negative'",
        "d.csv:10: the label '?' has no letters or digits",
        "Labels found: Positive (3), Negative (3), Postive (1), Neg (1), ? (1).",
    ):
        assert expected in refused.stderr
    pairs("import", "d.csv", *FLAGS, "--skip-invalid")
    assert (len(load()), load()[0].keys) == (6, ["Negative", "Positive"])
    pairs("import", "d.csv", *FLAGS, "--force", "--option", "Positive,Negative,Postive,Neg,?")
    assert (len(load()), len(load()[0].keys)) == (9, 5)


@pytest.mark.parametrize(
    "labels",
    ["valid|invalid", "increase|decrease", "level_1|level_2", "plan A|plan B", "toxic_severe|toxic", "+|-", "cat|car"],
)
def test_a_rare_label_may_be_one_of_its_own(labels):
    assert label_slips(dict(zip(labels.split("|"), (100, 1), strict=True))) == {}


def test_alike_labels_that_are_both_common_are_no_slips():
    assert label_slips({"lead": 10, "read": 4}) == {}


@pytest.mark.parametrize("title", ["", "Reviews;;;\n", "Reviews\n", "Reviews, Q3\n", "Made by;Sales\n\n"])
@pytest.mark.parametrize("separator", [";", "\t", "|"])
def test_a_header_of_unknown_names_is_found(title, separator):
    rows = list(read_rows(save("a.csv", (title + WIDE).replace(";", separator)), []))
    assert [row["New sentiment"] for _, row in rows] == ["Negative", "Positive", "Negative"]


@pytest.mark.parametrize("table", ["Reviews;;;\n" + WIDE, LONG], ids=["wide", "long"])
@pytest.mark.parametrize("command", ["import", "export"])
def test_the_suggested_command_imports_the_pairs(pairs, table, command):
    message = pairs(command, save("their sheet.csv", table), "--out", "o.yaml").stderr
    assert "Label" in message or "Original review, Sentiment, Rewritten review, New sentiment" in message
    assert pairs(*shlex.split(message[message.rindex("pairs import") :])[1:]).exit_code == 0
    assert len(halves(load())) == 3


def test_all_the_missing_flags_are_named(pairs):
    save("d.csv", LONG)
    assert "Missing --state, --label, --question." in pairs("import", "d.csv").stderr
    message = pairs("import", "d.csv", "--state", "Review").stderr
    assert "Missing --label, --question." in message
    assert "--label Label --question" in message


def test_a_bad_row_holds_its_place_among_alternating_rows(pairs):
    save("d.csv", "text,label\na,x\na2,y\nb,\nb2,y\nc,x\nc2,y\n")
    result = pairs("import", "d.csv", *FLAGS, "--alternating", "--skip-invalid")
    assert halves(load()) == [("a", "a2"), ("c", "c2")]
    assert "d.csv:5: kept unpaired: its original was left out." in result.stderr


@pytest.mark.parametrize("link", [{"pair_by": "set"}, {"id": "n", "original": "set"}])
def test_no_edit_takes_the_place_of_a_skipped_original(link):
    result = imported("text,label,set,n\no,,1,1\ne,x,1,2\nf,y,1,3\np,x,4,4\nq,,4,5\n", skip_invalid=True, **link)
    assert halves(result.items) == []
    assert [str(note) for note in result.unpaired] == [
        "d.csv:3: kept unpaired: its original was left out.",
        "d.csv:4: kept unpaired: its original was left out.",
        "d.csv:5: kept unpaired: its edit was left out.",
    ]


def test_a_merged_cell_stands_in_each_of_its_rows(pairs):
    book = openpyxl.Workbook()
    rows = [["Title"], ["text", "label", "case"], ["a", "x", 1], ["b", "y"], ["c", "x", 2], ["d", "y"], ["e", "x"]]
    for cells in rows:
        book.active.append(cells)
    for cells in ("A1:C1", "C3:C4", "C5:C6"):
        book.active.merge_cells(cells)
    book.save("d.xlsx")
    pairs("import", "d.xlsx", *FLAGS, "--pair-by", "case")
    assert [item.pair_id for item in load()] == ["d-3+4", "d-3+4", "d-5+6", "d-5+6", None]


def test_rows_on_one_line_are_numbered(pairs):
    pairs("import", save("d.yaml", "[{text: a, label: x}, {text: b, label: y}]"), *FLAGS)
    assert [item.id for item in load()] == ["d-1", "d-2"]
