"""CSV, TSV and xlsx as people save them."""

import datetime

import openpyxl
import pytest

from pairspec.api.inputs import load
from pairspec.core.errors import InputError
from pairspec.items.formats.cells import parse_number
from pairspec.items.formats.rows import read_rows
from pairspec.items.item import Option
from tests.items.samples import loaded, refusal, save

HEADER = "id,pair_id,state,question,options,gold"
BODY = 'a,p,"late, unused",Q?,007|None,007\nb,p,on time,Q?,007|None,None\n'
CLEAN = f"{HEADER}\n{BODY}"


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"late{separator} ", "late, ")


VARIANTS = {
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "spaces after commas": separated(", "),
    "a sep line": "sep=;\n" + separated(";"),
    "title rows": f"Returns, March\nExported by,the id team\n\n{CLEAN}",
    "empty rows": f"\n{HEADER}\n,,,,,\n  \n{BODY},,,,,\n\n",
    "header words": f"ID, Pair ID ,STATE,Question,Options,Gold\n{BODY}",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "row numbers": "".join(f"{number or ''},{line}\n" for number, line in enumerate(CLEAN.splitlines())),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "a repeated header": CLEAN.replace("\nb,", f"\n{HEADER}\nb,"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_saved_table_gives_the_clean_items(variant):
    items = loaded("a.csv", VARIANTS[variant])
    assert items == loaded("clean.csv", CLEAN)
    assert [(item.state, item.gold) for item in items] == [("late, unused", "007"), ("on time", "None")]


def test_a_byte_order_mark_and_a_line_break_in_a_cell():
    path = save("a.csv", b'\xef\xbb\xbftext,label\r\n"late,\r\nunused",deny\r\nnext,refund\r\n')
    first, second = read_rows(path, [])
    assert (first, second[0]) == ((2, {"text": "late,\r\nunused", "label": "deny"}), 4)


def test_a_single_column_is_not_split_at_its_punctuation():
    rows = read_rows(save("a.csv", "text\none; two\nthree|four\n"), [])
    assert [row["text"] for _, row in rows] == ["one; two", "three|four"]


def test_labels_that_look_missing_are_text_and_an_empty_one_is_an_error():
    text = "id,state,question,options,gold\n" + "".join(f"{g},{g},Q,None|NA|null,{g}\n" for g in ("None", "NA", "null"))
    assert [(item.id, item.state, item.gold) for item in loaded("a.csv", text)] == [
        (label,) * 3 for label in ("None", "NA", "null")
    ]
    assert refusal("a.csv", text + "x,s,Q,None|NA|null,\n") == "a.csv:5: 'gold' is empty. Fill it in."


@pytest.mark.parametrize(
    ("typed", "descriptions"),
    [
        ("x|y", ["", ""]),
        ("x, y", ["", ""]),
        ("x; y", ["", ""]),
        ("x: One, or: two | y", ["One, or: two", ""]),
        ("x: a|b\r\ny: c\n", ["a|b", "c"]),
        ('{"x": "One", "y": null}', ["One", ""]),
        ("[{'key': 'x', 'description': \"It's\"}, {'key': 'y', 'description': None}]", ["It's", ""]),
    ],
)
def test_options_as_typed(typed, descriptions):
    quoted = typed.replace('"', '""')
    [item] = loaded("a.csv", f'id,state,question,options,gold\na,s,Q,"{quoted}",x\n')
    assert item.options == tuple(map(Option, "xy", descriptions))


def test_cells_that_json_would_spell_so_are_values():
    text = 'id,state,question,type,gold,n,code,flag,none,quote\na,"{""n"": 1}",[1],noul,TRUE,7,007,true,,\'Tis\n'
    [item] = loaded("a.csv", text)
    assert (item.state, item.question, item.gold) == ({"n": 1}, "[1]", "yes")
    assert item.extra == {"n": 7, "code": "007", "flag": True, "quote": "'Tis"}


def test_quotes_in_unquoted_tsv_are_text():
    text = 'id\tstate\tquestion\ttype\tgold\na\t"Go\tQ\tnoul\tyes\nb\t"No," he said\tQ\tnoul\tno\n'
    assert [item.state for item in loaded("a.tsv", text)] == ['"Go', '"No," he said']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CLEAN.replace('"', ""), "a.csv:2: '007' is in a column with no name"),
        (CLEAN.replace('unused"', "unused"), "a.csv:2: a quoted cell in this row is not closed"),
        (CLEAN.replace("pair_id", "Gold"), "a.csv:1: the column 'gold' is given twice"),
        (
            "text,label\nhi,x\n",
            "a.csv:1: there is no column 'id' or 'state' or 'question' or 'gold' among: text, label",
        ),
        (CLEAN.replace("007|None", '"[""a"",]]"'), "a.csv:2: in 'options'"),
    ],
)
def test_a_broken_table_names_the_cause(text, expected):
    assert expected in refusal("a.csv", text)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[("12,5", 12.5), ("0,125", 0.125), ("1.234", 1.234), ("1,234.5", 1234.5), ("1.234,5", 1234.5)],
        *[("1\u00a0234,5", 1234.5), ("1'234", 1234), ("1,234,567", 1234567), ("1,5E-3", 0.0015), ("25 %", 0.25)],
        ("１２", 12),
    ],
)
def test_numbers_in_any_locale(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["1,234", "nan", "inf", "1_0", "1,2,3", "12 ms", "1 2", ""])
def test_doubtful_numbers_are_refused(text):
    with pytest.raises(ValueError, match=r"could be 1234 or 1\.234|is not a number"):
        parse_number(text)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for cells in rows:
            sheet.append(cells)
    return book


SHEET = [
    ["Returns"],
    [],
    [None, "ID", "State", "Question", "Options", "Gold", "when", "ok"],
    [None, 1, 2.5, "Q", "007|None", 7, datetime.datetime(2026, 3, 1), True],
]


def test_a_workbook_is_read_as_it_shows():
    book = workbook(Notes=[["About", "this file"]], Data=SHEET, Old=SHEET)
    book["Data"]["F4"].number_format = "000"
    book["Old"].sheet_state = "hidden"
    book.save("a.xlsx")
    [item] = load("a.xlsx")
    assert (item.id, item.state, item.gold, item.line) == ("1", "2.5", "007", 4)
    assert item.extra == {"when": "2026-03-01", "ok": True}


def test_two_sheets_of_items_are_refused():
    workbook(One=SHEET, Two=SHEET).save("a.xlsx")
    with pytest.raises(InputError, match="'One' and 'Two' both have the columns"):
        load("a.xlsx")


def test_a_file_that_is_no_workbook_is_refused():
    assert "not a readable workbook" in refusal("a.xlsx", CLEAN)
