import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from pairspec.analysis.scoring import Scoring
from pairspec.api.reporting import make_report
from pairspec.cli.reporting import show
from pairspec.core.errors import PairsError
from pairspec.items.answers import Answer, RunSet
from pairspec.report.document import Section, Table
from pairspec.report.limits import GATED
from pairspec.report.markup import render_markdown
from pairspec.report.model import Report
from pairspec.report.terminal import render_text
from tests.report.samples import flat, make_pairs, make_run, report_of, write_project

ITEMS = make_pairs(20)
SIXTY = make_run("sixty", ITEMS, range(16))
PERFECT = make_run("perfect", ITEMS)
HOSTILE = '{"id": 7} {{ gold }} {# [/bold] \\1 <b>|*x* \x1b[2J Łódź ≤ 30 日'


@pytest.mark.parametrize(
    ("gates", "status"),
    [
        ([], 0),
        (["--require", "accuracy=0.6"], 0),
        (["--require", "pair-accuracy=61%"], 1),
        (["--require", "same_answer=0.3"], 1),
        (["--require", "same_answer=0.5", "--require", "unusable=0"], 0),
        (["--require", "ece=0.9"], 1),
        (["--require", "accuracy=90"], 2),
        (["--require", "accuracy=nan"], 2),
        (["--require", "acuracy=0.9"], 2),
        (["--require", "accuracy"], 2),
        (["--no-worse-than", "nobody"], 2),
        (["--no-worse-than", "sixty"], 2),
        (["--by", "colour"], 2),
        (["--out", "report.pdf"], 2),
    ],
)
def test_the_exit_status_tells_a_missed_gate_from_a_wrong_call(pairs, gates, status):
    assert pairs("report", *write_project(ITEMS, SIXTY), *gates).exit_code == status


def test_only_a_worse_run_misses_the_baseline_gate(pairs):
    answers = write_project(ITEMS, SIXTY, PERFECT, make_run("close", ITEMS, [0]))
    result = pairs("report", *answers, "--no-worse-than", "perfect", "--format", "json")
    assert result.exit_code == 1
    assert [(gate["run"], gate["passed"]) for gate in json.loads(result.stdout)["gates"]] == [
        ("sixty", False),
        ("close", True),
    ]
    assert "sixty is worse than perfect: accuracy fell from 100.0% to 60.0%" in result.stderr
    assert pairs("report", *answers, "--no-worse-than", "sixty").exit_code == 0


@pytest.mark.parametrize(
    "answers", [{item.id: Answer("failed") for item in ITEMS}, make_run("partial", ITEMS[:-1]).answers]
)
def test_an_incomplete_run_exits_3_and_passes_no_gate(pairs, answers):
    files = write_project(ITEMS, replace(PERFECT, answers=answers))
    result = pairs("report", *files, "--require", "accuracy=0", "--format", "json")
    assert result.exit_code == 3
    assert "perfect is incomplete" in result.stderr
    assert not json.loads(result.stdout)["gates"][0]["passed"]


def test_with_nothing_stored_it_says_what_to_do(pairs):
    write_project(ITEMS)
    result = pairs("report")
    assert result.exit_code == 2
    assert "pairs run" in result.stderr


def test_require_lists_the_broken_pairs_with_their_edits():
    report = report_of(ITEMS, make_run("mine", ITEMS, [3]), make_run("first", ITEMS, range(40), baseline=True))
    report.require(pair_accuracy=0.95)
    with pytest.raises(AssertionError) as raised:
        report.require(pair_accuracy=0.96)
    assert str(raised.value).splitlines() == [
        "mine: pair_accuracy is 0.95, below the required 0.96.",
        "mine broke 1 pair:",
        "  p1: Order 1 came back on day [-30.-]{+31.+}",
        "    p1a: refund, which is right. p1b: wait; expected deny.",
    ]
    with pytest.raises(AssertionError, match="first broke 20 pairs"):
        report.require("first", accuracy=0.1)
    with pytest.raises(PairsError, match="Nothing is required"):
        report.require()


@pytest.mark.parametrize("runs", [1, 2, 4, 20])
@pytest.mark.parametrize("name", ["m", "openai:vendor/A-Long-Model-Name-70B-Instruct-Turbo-"])
def test_the_terminal_report_opens_with_the_verdict_and_fits_80_columns(runs, name):
    answer = {"probs": {"refund": 0.6, "deny": 0.4}, "latency_ms": 1500, "cost_usd": 0.004}
    items = make_pairs(20, family="返品の方針" * 6)
    report = report_of(items, *(make_run(f"{name}{at}", items, range(2 * at), **answer) for at in range(runs)))
    assert str(report).replace("\n", "").replace(" ", "").startswith(report.verdict.replace(" ", ""))
    for full in (False, True):
        assert max(map(cell_len, report.render(full=full).splitlines())) <= 80
    if name == "m":
        assert len(str(report).splitlines()) <= 36 + runs


@given(st.lists(st.lists(st.text("ab 日", max_size=120), min_size=4, max_size=4), min_size=2, max_size=4))
def test_a_table_loses_no_text_and_never_overflows(rows):
    text = render_text([Section("", "", [Table(rows[0], rows[1:], (0, 1, 2, 3))])], width=60)
    assert max(map(cell_len, text.splitlines())) <= 60
    assert text.count("日") >= str(rows[1:]).count("日")


@given(st.text("\\`*_[]<>|&~#!-+=.)(:/1aw ", min_size=1).filter(str.strip))
def test_markdown_shows_text_as_it_is(text):
    markdown = render_markdown([Section("", "", [text, Table([text, "b"], [[text, "c"]])])], "title")
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    shown = [[(child.type, child.content) for child in token.children] for token in tokens if token.type == "inline"]
    assert shown == [[("text", content)] for content in ("title", flat(text), flat(text), "b", flat(text), "c")]


def test_item_text_stays_text():
    items = make_pairs(1, family=HOSTILE)
    report = report_of(items, make_run(HOSTILE, items, [0]))
    assert HOSTILE.replace("\x1b", "\\x1b") in report.render(width=120, full=True)
    assert "<b>" not in report._repr_html_()
    assert "&lt;b&gt;" in report._repr_html_()


def test_a_cp1252_terminal_gets_the_report_and_files_stay_utf_8():
    items = make_pairs(1, family="Łódź ≤ 30 日")
    command = [sys.executable, "-c", "from pairspec.cli.main import main; main()", "report"]
    command += write_project(items, make_run("m", items))
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    text, markdown = (
        subprocess.run([*command, *options], env=environment, capture_output=True, check=True).stdout
        for options in (["--full"], ["--format", "md"])
    )
    assert "\\u0141ód" in text.decode("cp1252")
    assert "Łódź ≤ 30 日" in markdown.decode()


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(monkeypatch, capsys, no_color, coloured):

    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    show(report_of(ITEMS, SIXTY))
    assert ("\x1b[" in capsys.readouterr().out) == coloured


def test_the_formats_and_the_python_object_agree(pairs):
    answers = write_project(ITEMS, SIXTY, PERFECT)
    report = make_report(answers=answers[1::2])
    for name in ("report.txt", "report.md", "report.json"):
        assert pairs("report", *answers, "--out", name).stdout == ""
        assert Path(name).read_bytes() == report.save(f"again-{name}").read_bytes()
    assert pairs("report", *answers).stdout == f"{report}\n"
    assert json.loads(Path("report.json").read_text()) == report.to_dict()
    assert set(re.findall(r"[\d.]+%", str(report))) <= set(re.findall(r"[\d.]+%", Path("report.md").read_text()))
    assert sum(row["right"] for row in report.rows() if row["run"] == "sixty") == report["sixty"].items_right == 24


def test_a_split_is_scored_alone_from_files_that_cover_the_whole_set(pairs):
    answers = write_project(ITEMS, SIXTY)
    dev, test = (
        json.loads(pairs("report", *answers, "--split", part, "--format=json").stdout) for part in ("dev", "test")
    )
    assert dev["runs"][0]["items_right"] + test["runs"][0]["items_right"] == 24
    assert (dev["pairs"] + test["pairs"], dev["notes"]) == (20, [])


def test_the_report_says_how_many_prompts_the_test_split_has_seen():
    report = Report(Scoring(ITEMS), RunSet(runs=[SIXTY], prompts_tried_on_test=3))
    assert "3 different prompts have been tried on the test split" in flat(str(report))


def test_the_fingerprint_follows_labels_but_not_order():
    relabelled = [replace(ITEMS[0], gold="wait"), *ITEMS[1:]]
    first, reordered, changed = (report_of(items, SIXTY).fingerprint for items in (ITEMS, ITEMS[::-1], relabelled))
    assert first == reordered != changed


def test_the_docs_name_every_json_key_and_gate():
    docs = Path(__file__).parents[2] / "docs" / "reference"
    content = report_of(ITEMS, SIXTY, PERFECT).to_dict(full=True)
    keys = {*content, *content["runs"][0], *content["comparisons"][0]}
    assert keys <= set(re.findall(r"`(\w+)`", (docs / "reports.md").read_text(encoding="utf-8")))
    assert set(GATED) <= set(re.findall(r"`(\w+)`", (docs / "gates.md").read_text(encoding="utf-8")))


def test_warnings_go_to_standard_error_and_the_json_still_parses(pairs):
    result = pairs("report", *write_project(ITEMS[:-2], SIXTY), "--format", "json")
    assert "2 answers for unknown items" in result.stderr
    assert (result.exit_code, json.loads(result.stdout)["items"]) == (0, 38)
