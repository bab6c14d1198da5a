"""Every command that gates means the same run by its reference."""

import json
from pathlib import Path

import pytest

import pairspec
from tests.report.samples import flat, make_pairs, make_run, write_project

RUN = ("run", "-m", "guard")
GATE = ("--no-worse-than", "guard~1")
OFFLINE = [
    ("report", *GATE),
    ("report", "-m", "guard", *GATE),
    ("report", "-m", "guard", "-m", "guard~1", *GATE),
    ("compare", "guard~1", "guard", "--fail-if-worse"),
]


@pytest.fixture
def accepted(pairs):
    """One stored run of a model that is always right, until something is written in the file `said`."""
    write_project(make_pairs(5))
    Path("stored_guard.py").write_text(
        "def f(text): return open('said').read() or ('refund' if 'day 30' in text else 'deny')"
    )
    Path("pairs.yaml").write_text("models: {guard: {model: 'python:stored_guard:f'}}")
    Path("said").touch()
    assert pairs(*RUN).exit_code == 0


@pytest.fixture
def failed_twice(pairs, accepted):
    Path("said").write_text("wait")
    assert [pairs(*RUN, *GATE).exit_code for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("command", OFFLINE, ids=" ".join)
def test_a_run_that_missed_a_gate_is_no_reference(pairs, failed_twice, command):
    result = pairs(*command)
    assert result.exit_code == 1
    assert "guard is worse than guard~1: accuracy fell from 100.0% to 0.0%" in flat(result.stdout)
    assert "guard~1 is the run that started at" in flat(result.stdout)
    Path("said").write_text("")
    assert [pairs(*RUN, *GATE).exit_code, pairs(*command).exit_code] == [0, 0]


def test_the_python_gates_agree(failed_twice):
    with pytest.raises(AssertionError, match="guard is worse than guard~1"):
        pairspec.make_report(models=["guard", "guard~1"]).require(no_worse_than="guard~1")
    compared = pairspec.compare("guard~1", "guard")
    assert [gate.passed for gate in compared.check()] == [False]
    assert (compared.a.accuracy, len(compared.broken)) == (1, 5)


def test_without_a_gate_an_earlier_run_is_taken_literally(failed_twice):
    assert pairspec.make_report(models="guard~1").runs[0].accuracy == 0
    assert pairspec.compare("guard~1", "guard").a.accuracy == 0


def test_a_report_reads_a_stored_reference_that_no_other_option_names(pairs, accepted):
    items = make_pairs(5)
    gate = (*write_project(items, make_run("new", items, range(6))), "--no-worse-than", "guard", "--format", "json")
    result = pairs("report", *gate)
    assert result.exit_code == 1
    assert [run["name"] for run in json.loads(result.stdout)["runs"]] == ["new", "guard"]


def test_a_reference_is_not_held_to_later_gates(pairs, accepted):
    pairs("runs", "rename", "guard", "old")
    Path("said").write_text("wait")
    pairs(*RUN)
    report = pairspec.make_report(models="old")
    report.require(no_worse_than="guard")
    report.require(accuracy=1)


@pytest.mark.parametrize(
    ("reference", "message"), [("guard~1", "too few earlier runs"), ("gaurd", "no run 'gaurd' in the report")]
)
def test_a_missing_reference_is_an_error(pairs, accepted, reference, message):
    result = pairs("report", "-m", "guard", "--no-worse-than", reference)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize("command", [("run",), ("run", "--dry-run"), ("report",)], ids=" ".join)
@pytest.mark.parametrize(
    ("gate", "message"),
    [
        (("--no-worse-than", ""), "reference is empty"),
        (("--require", "acuracy=1"), "Did you mean 'accuracy'"),
        (("--require", "accuracy=nan"), "should be a number"),
    ],
)
def test_an_invalid_gate_is_never_ignored(pairs, accepted, command, gate, message):
    result = pairs(*command, "-m", "guard", *gate)
    assert (result.exit_code, message in result.stderr) == (2, True)


@pytest.mark.parametrize("command", [(*RUN, "--no-worse-than"), ("report", "-m")], ids=" ".join)
def test_a_file_given_as_a_run_points_to_answers(pairs, accepted, command):
    pairs("export", "-m", "guard", "--out", "accepted.jsonl")
    assert "a file with --answers, and refer to it as 'accepted'" in pairs(*command, "accepted.jsonl").stderr
