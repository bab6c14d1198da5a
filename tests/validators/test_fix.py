import csv
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
import yaml

from pairspec.api.inputs import load
from pairspec.items.formats.write import write_items
from tests.validators.sets import OPTIONS, answer_first, both, in_pairs, save, sound, unpaired


def faulty():
    rows = answer_first(sound())
    both(rows, note="é 😀")
    rows[3]["state"] += " "
    return rows


def meaning(path):
    return [replace(item, state=item.state.strip(), options=tuple(sorted(item.options))) for item in load(path)]


def written(name):
    return lambda rows: write_items(load(rows), Path(name)) or name


def dumped(name, dump):
    return lambda rows: Path(name).write_bytes(dump(rows).encode()) and name


def typed_table(rows):
    with Path("items.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(rows[0]), delimiter=";")
        table.writeheader()
        table.writerows(row | {"options": " | ".join(map(": ".join, map(dict.values, row["options"])))} for row in rows)
    return "items.csv"


def workbook(rows, formulas=False, charts=False):
    """As a person keeps one: on a second sheet, under a title, with formatting."""
    with xlsxwriter.Workbook("items.xlsx") as book:
        book.add_worksheet("Notes").write("A1", "Read me")
        sheet, bold = book.add_worksheet("Cases"), book.add_format({"bold": True})
        sheet.write("A1", "My cases")
        sheet.write_row(2, 0, [*rows[0], "twice"])
        for at, row in enumerate(rows, 3):
            cells = row | {"options": "\n".join(map(": ".join, map(dict.values, row["options"])))}
            sheet.write_row(at, 0, cells.values(), bold)
            sheet.write_formula(at, len(row), "=2*21", None, 42) if formulas else sheet.write(at, len(row), 42)
        if charts:
            chart = book.add_chart({"type": "line"})
            chart.add_series({"values": "=Cases!$J$4:$J$9"})
            sheet.insert_chart("M1", chart)
    return "items.xlsx"


@pytest.mark.parametrize(
    "write",
    [
        save,
        lambda rows: save(unpaired(rows)),
        typed_table,
        lambda rows: Path("items.json").write_text(json.dumps(rows), "utf-16") and "items.json",
        workbook,
        *map(written, ["items.yaml", "items.json", "items.csv", "items.tsv", "items.xlsx"]),
        dumped("items.yaml", lambda rows: yaml.safe_dump(json.loads(json.dumps(rows)), allow_unicode=True)),
        dumped("items.json", lambda rows: "\ufeff" + json.dumps({"items": rows}, indent="\t").replace("\n", "\r\n")),
    ],
)
def test_fix_clears_the_findings_and_keeps_the_meaning(pairs, found, write):
    name = write(faulty())
    before = meaning(name)
    assert ("position-bias", None) in found(name)
    assert found(name, "--fix") == []
    assert meaning(name) == before
    assert pairs("lint", name, "--fix").stderr == ""


def test_other_lines_and_spellings_are_kept(found):
    rows = faulty()
    lines = [json.dumps(row)[:-1] + ', "price": 1.1}' for row in rows]
    assert found([*lines, "", "{broken"], "--fix") == [("schema", None)]
    after = Path("items.jsonl").read_text().splitlines()
    assert after[80:] == ["", "{broken"]
    assert [sorted(line.replace(" ", "")) for line in after[:80]] == [sorted(line.replace(" ", "")) for line in lines]


def test_comments_and_shared_options_are_kept(found):
    rows = sound()
    for number, (a, b) in enumerate(in_pairs(rows)):
        (a, b)[number % 2]["gold"], (b, a)[number % 2]["gold"] = "refund", list(OPTIONS)[1 + number % 3]
    entry = "  - id: {id}  # mine\n    pair_id: {pair_id}\n    state: |-\n      {state} \n\n    gold: {gold}\n"
    text = f"# top\nquestion: What now?\noptions: {json.dumps(OPTIONS)}\nitems:\n" + "".join(
        entry.format(**row) for row in rows
    )
    Path("items.yaml").write_text(text)
    assert found("items.yaml", "--fix", "--select", "position-bias,stray-whitespace") == []
    kept = [line for line in Path("items.yaml").read_text().splitlines() if not line.startswith("    options")]
    assert kept == [line.rstrip() for line in text.splitlines()]


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (lambda rows: workbook(rows, formulas=True), "formulas"),
        (lambda rows: workbook(rows, charts=True), "charts"),
        (dumped("items.yaml", lambda rows: yaml.safe_dump(rows)), "alias"),
    ],
)
def test_a_file_that_cannot_be_rewritten_safely_is_left(pairs, project, write, reason):
    name = write(faulty())
    before = Path(name).read_bytes()
    result = pairs("lint", name, "--fix")
    assert reason in result.stderr
    assert "position-bias" in result.stdout
    assert Path(name).read_bytes() == before
    assert [path.name for path in project.iterdir()] == [name]


def test_fix_leaves_scales_errors_and_what_is_ignored(lint):
    rows = faulty()
    both(rows, ordered=True)
    rows[3]["ignore"] = "stray-whitespace"
    rows[9]["state"] = rows[8]["state"] + " "
    before = Path(save(rows)).read_bytes()
    lint("items.jsonl", "--fix")
    assert Path("items.jsonl").read_bytes() == before


@pytest.mark.parametrize("out", ["desk.yaml", "desk.jsonl"])
def test_specs_and_what_they_generate_are_left(pairs, out):
    pair = {"state": "Pay it now ", "gold": "refund", "edit": {"replace": "now", "with": "never", "gold": "deny"}}
    Path("spec.yaml").write_text(json.dumps({"family": "desk", "question": "?", "options": OPTIONS, "pairs": [pair]}))
    assert pairs("generate", "spec.yaml", "--out", out).exit_code == 0
    for name, reason in (("spec.yaml", "in a spec"), (out, "this file is generated")):
        before = Path(name).read_bytes()
        said = pairs("lint", name, "--fix").stderr
        assert reason in said and "then run `pairs generate" in said
        assert Path(name).read_bytes() == before


def test_a_workbook_keeps_everything_but_the_mended_cells(found):
    rows = faulty()
    rows[3]["state"] = rows[3]["state"].replace(" ", " <&>\n", 1)
    name = workbook(rows)
    assert ("stray-whitespace", "desk1") not in found(name, "--fix")
    assert openpyxl.load_workbook(name)["Notes"]["A1"].value == "Read me"
    assert load(name)[3].state == rows[3]["state"].strip() and {item.extra["twice"] for item in load(name)} == {42}
    assert all(cell.font.bold for cell in openpyxl.load_workbook(name)["Cases"][7][: len(rows[0])])


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("t.csv", '1,"Why?",{},noul,yes,"7",8'),
        ("t.csv", '1, "Why, then?", "{}", noul, yes, 7, 8'),
        ("t.tsv", '1\t"Why" not?\t{}\tnoul\tyes\t7\t8'),
    ],
)
def test_other_cells_keep_their_text_and_other_rows_their_quotes(pairs, name, row):
    header = row[1 : row.index('"')].join(["id", "question", "state", "type", "gold", "x", "y"])
    other = row.format("early").replace("1", "2")
    Path(name).write_text(f"{header}\n{other}\n{row.format('late ')}\n")
    first, second = load(name)
    pairs("lint", name, "--fix")
    assert load(name) == [first, replace(second, state="late")]
    assert Path(name).read_text().startswith(f"{header}\n{other}\n")


@pytest.mark.parametrize("name", ["items.jsonl", "items.json"])
def test_items_that_share_an_id_are_left_and_the_rest_are_fixed(found, name):
    rows = faulty()
    twins = [row | {"pair_id": "twin", "state": f"Another {row['gold'][:2]}"} for row in rows[2:4]]
    entries = [*rows, *twins, {"id": "broken"}, 7]
    Path(name).write_text(json.dumps(entries) if name == "items.json" else "\n".join(map(json.dumps, entries)))
    assert {rule for rule, _ in found(name, "--fix")} == {"schema", "duplicate-id", "stray-whitespace"}
    assert all(json.dumps(row) in Path(name).read_text() for row in [*rows[2:4], *twins])


def test_none_of_the_above_stays_last_and_is_reported_elsewhere(found):
    rows = faulty()
    none = {"key": "other", "description": "None of the above."}
    both(rows[:2], options=[*rows[0]["options"], none])
    both(rows[4:6], options=[none, *rows[4]["options"]])
    both(rows[6:8], options=[{"key": "big", "description": "All of the sums above 500."}, *rows[6]["options"]])
    assert found(rows, "--fix") == [("misplaced-option", "desk2")]
    assert load("items.jsonl")[0].keys == [option["key"] for option in rows[0]["options"]]


def test_fix_is_not_offered_where_it_can_move_nothing(lint):
    none = {"key": "all_of_the_above", "description": "Each applies."}
    rows = [row | {"options": [*row["options"], none]} for row in answer_first(sound())]
    (finding,) = lint(rows, "--select", "position-bias", "--fix")
    assert finding["message"].endswith("Reorder the options by hand.")
