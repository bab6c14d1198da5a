"""A worse model cannot pass by being tried again, and a refresh asks what it says."""

import subprocess
import sys
from pathlib import Path

import pytest

import pairspec
from tests.runners.conftest import make_rows, reads_the_day, write_rows
from tests.standin.server import error
from tests.standin.wire import Said

GATE = ("run", "-m", "jev", "--no-worse-than", "jev~1")


def wrong(_asked):
    return Said("wait")


def test_a_missed_gate_stays_missed_until_the_model_is_mended(pairs, server):
    pairs("run", "-m", "jev")
    assert pairs(*GATE).exit_code == 0
    server.brain = wrong
    assert [pairs(*GATE).exit_code for _ in range(3)] == [1, 1, 1]
    server.brain = reads_the_day
    assert pairs(*GATE).exit_code == 0


def test_a_gate_after_a_refresh_is_held_to_the_run_before_that(pairs, server):
    pairs("run", "-m", "jev")
    server.brain = wrong
    pairs("run", "-m", "jev", "--refresh")
    assert [pairs(*GATE).exit_code for _ in range(2)] == [1, 1]


def test_a_retrained_classifier_cannot_pass_on_the_second_try(pairs):
    write_rows(make_rows(3))
    Path("tried_again.py").write_text(
        "def f(text): return open('said').read() or ('refund' if 'day 30' in text else 'deny')"
    )
    Path("said").touch()
    run = ("run", "-m", "python:tried_again:f")
    pairs(*run)
    Path("said").write_text("wait")
    assert [pairs(*run, "--no-worse-than", "python:tried_again:f~1").exit_code for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("first", [["--refresh"], ["--require", "accuracy=0.5"]])
def test_another_models_outage_leaves_no_refresh_to_go_on_with(scored, server, first):
    server.trouble = lambda request: error(401) if "tev" in request.body["model"].lower() else None
    scored("run", "-m", "jev", "-m", "tev", *first, exit_code=3)
    server.brain = wrong
    assert scored("run", "-m", "jev", "--refresh")["runs"][0]["accuracy"] == 0
    assert scored("report", "-m", "jev~1")["runs"][0]["accuracy"] == 1


def test_a_refresh_of_two_models_goes_on_without_paying_again_for_the_one_that_finished(scored, server):
    write_rows(make_rows(30))
    both = ("run", "-m", "jev", "-m", "tev", "--refresh")

    def calls(model):
        return sum(model in request.body["model"].lower() for request in server.requests)

    server.trouble = lambda request: error(401) if "tev" in request.body["model"].lower() else None
    scored(*both, exit_code=3)
    server.trouble = lambda request: None
    scored(*both)
    assert calls("jev") == 60


def test_a_refresh_does_not_go_on_with_a_gate_that_was_cut_short(scored, server):
    write_rows(make_rows(50))
    scored("run", "-m", "jev")
    cut = scored("run", "-m", "jev", "--require", "accuracy=0.5", "--max-cost", "0.0002", exit_code=3)
    assert any("A gate asks for every answer again" in note for note in cut["notes"])
    server.brain = wrong
    assert scored("run", "-m", "jev", "--refresh")["runs"][0]["accuracy"] == 0


@pytest.mark.parametrize("gate", [["--no-worse-than", "jev"], ["--require", "expected_cost=1"], GATE[3:]])
def test_a_gate_that_cannot_be_judged_is_refused_before_any_call(pairs, server, gate):
    assert (pairs("run", "-m", "jev", *gate).exit_code, server.requests) == (2, [])


def test_old_weights_in_memory_are_not_stored_under_the_new_files(pairs):
    write_rows(make_rows(3))
    Path("weights").write_text("30")
    Path("in_memory.py").write_text(
        "day = open('weights').read()\n"
        "def f(text): return 'refund' if f'day {day}' in text else 'deny'\n"
        "f.depends_on = ['weights']\n"
    )
    run = ["run", "-m", "python:in_memory:f", "--require", "accuracy=0.9"]
    assert pairs(*run).exit_code == 0
    Path("weights").write_text("31")
    assert pairs(*run).exit_code == 0
    assert subprocess.run([sys.executable, "-m", "pairspec", *run], capture_output=True).returncode == 1


@pytest.mark.parametrize("others", [{}, {"wait": 0.2}])
def test_a_functions_partial_probabilities_are_not_rescaled(others):
    report = pairspec.run(make_rows(3), lambda text: {"refund" if "day 30" in text else "deny": 0.4} | others)
    assert report.runs[0].ece == pytest.approx(0.6)
