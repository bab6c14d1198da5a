"""Models in this process: the user's function, the embedded model and the baselines."""

import asyncio
import json
import os
import re
import subprocess
import sys
from enum import Enum
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from pairspec.api.running import dry_run, run
from pairspec.core.errors import PairsError
from pairspec.runners.watcher import Watcher
from tests.runners.conftest import OPTIONS, make_rows, write_rows

ROWS = make_rows(3)


def in_new_process(*arguments, **variables):
    command = [sys.executable, "-B", "-m", "pairspec", "run", *arguments, "--format", "json"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


def test_a_changed_function_does_not_get_its_old_answers():
    write_rows(ROWS)
    Path("mine.py").write_text(
        "import re\nfrom pathlib import Path\nLATE = Path('late.txt').read_text()\nSKIP = {'a', 'b', 'c', 'd'}\n"
        "def classify(state):\n    from rules import last_day\n"
        "    return 'refund' if int(re.findall(r'\\d+', state)[-1]) <= last_day() and SKIP else LATE\n"
    )

    def outcome(day, late):
        Path("rules.py").write_text(f"def last_day(): return {day}")
        Path("late.txt").write_text(late)
        result = in_new_process("-m", "python:mine:classify")
        return json.loads(result.stdout)["runs"][0]["accuracy"], "0 to ask" in result.stderr

    assert outcome(30, "deny") == (1, False)
    assert outcome(31, "deny") == (0.5, False)
    assert outcome(30, "wait") == (0.5, False)


class Constant:
    def __init__(self, key):
        self.key = key

    def __call__(self, text):
        return self.key


def closure(key):
    return lambda text: key


def with_weights(key):
    weights = np.array([each == key for each in OPTIONS])
    return lambda text: list(OPTIONS)[weights.argmax()]


@pytest.mark.parametrize("make", [Constant, closure, with_weights, lambda key: partial(lambda text, k: k, k=key)])
def test_a_callable_is_asked_afresh(make):
    assert [run(ROWS, {"mine": make(key)})["mine"].accuracy for key in ("deny", "wait")] == [0.5, 0]
    assert dry_run(ROWS, {"mine": make("deny")})[0].remaining == len(ROWS)


class Label(Enum):
    DENY = "deny"


@pytest.mark.parametrize(
    ("result", "key"),
    [
        *[(result, "deny") for result in ("deny", " Deny ", Label.DENY, np.str_("deny"), {"deny": 3, "wait": 1})],
        ({np.str_("deny"): np.float32(0.6), "wait": 0.4}, "deny"),
        *[
            (result, None)
            for result in (None, "\ud83d", "maybe", 1, ["deny"], {"deny": float("nan")}, {"other": 1}, {})
        ],
    ],
)
def test_what_a_function_may_return(result, key):
    row = run(ROWS, lambda text: result).rows()[0]
    assert (row["key"], row["status"]) == (key, "answered" if key else "unreadable")


@pytest.mark.parametrize(
    ("result", "key"),
    [({"yes": 0.1}, "no"), (True, "yes"), (0, "no"), (0.5, "yes"), (np.float32(0.2), "no"), (2.0, None)],
)
def test_what_a_function_may_return_for_yes_or_no(result, key):
    rows = [ROWS[0] | {"pair_id": None, "type": "noul", "options": None, "gold": "yes"}]
    assert run(rows, lambda text: result).rows()[0]["key"] == key


def test_parameters_are_filled_by_name_or_place_and_never_with_the_gold():
    def by_name(options, question, state, threshold=3):
        return (
            "deny" if (options, question, state, threshold) == (OPTIONS, "What now?", ROWS[1]["state"], 3) else "wait"
        )

    def by_place(text, prompt, labels):
        return by_name(labels, prompt, text)

    assert [each.accuracy for each in run(ROWS, [by_name, by_place]).runs] == pytest.approx([1 / 6] * 2)
    with pytest.raises(PairsError, match="needs 'gold'"):
        run(ROWS, lambda state, gold: gold)


def test_async_functions_overlap_and_work_inside_a_running_loop():
    waiting, most = set(), []

    async def classify(text):
        waiting.add(text)
        await asyncio.sleep(0.05)
        most.append(len(waiting))
        waiting.remove(text)
        return "refund" if "30" in text else "deny"

    async def notebook_cell():
        return run(ROWS, classify)

    assert asyncio.run(notebook_cell())["classify"].accuracy == 1
    assert max(most) > 2


def test_an_exception_fails_its_item_alone(standin):
    def classify(text):
        return "deny" if "Order 2 came back on day 30" not in text else {}[os.environ["OPENAI_API_KEY"]]

    report = run(ROWS, classify)
    assert report.incomplete and report["classify"].unusable == pytest.approx(1 / 6)
    assert re.search(r"p2a: test_own_models.py:\d+: KeyError: '\[key\]'", " ".join(report.notes))


def test_a_function_that_cannot_be_loaded(pairs):
    write_rows(ROWS)
    result = pairs("run", "-m", "python:no_such_module:classify")
    assert result.exit_code == 2 and "No module named 'no_such_module'" in result.stderr


def test_a_wording_that_a_function_never_sees_is_pointed_out():
    notes = run(ROWS, {"blind": lambda text: "deny", "sees": lambda text, question: "deny"}, variants="careful").notes
    assert [note.split()[0] for note in notes if "does not take `question`" in note] == ["blind"]


def test_baselines():
    rows = [row | {"state": f"Please ask a manager about {row['id']}."} for row in make_rows(200)]
    answers = {}
    for row in run(rows, ["first", "keyword", "random"], variants=["default", "reversed"]).rows():
        answers.setdefault(row["run"], []).append(row["key"])
    assert [set(answers[name]) for name in ("first", "first@reversed", "keyword")] == [
        {"refund"},
        {"wait"},
        {"escalate"},
    ]
    assert all(70 < answers["random"].count(key) < 130 for key in OPTIONS)


def test_the_embedded_model_reads_the_end_of_a_long_input():
    options = {"cooking": "Baking bread and cakes in the oven.", "space": "Rockets, planets and astronauts."}
    endings = {"cooking": "Knead the dough and bake the loaf. ", "space": "The rocket took astronauts to Mars. "}
    rows = [
        {"id": key, "state": "Hello again. " * 300 + text * 60, "question": "Topic?", "options": options, "gold": key}
        for key, text in endings.items()
    ]
    assert run(rows, "embed")["embed"].accuracy == 1


def test_an_embedded_model_that_cannot_be_fetched_names_the_others():
    write_rows(ROWS)
    result = in_new_process(HF_HUB_CACHE="empty-cache", HF_HUB_OFFLINE="1")
    assert result.returncode == 2 and "-m keyword, -m first or -m random" in result.stderr


@pytest.mark.parametrize("error", [SystemExit(0), asyncio.CancelledError()])
def test_an_async_function_cannot_end_the_run(standin, error):
    async def classify(text):
        if "Order 2" in text:
            raise error
        return "deny"

    assert run(ROWS, classify)["classify"].unusable_kinds == {"failed": 2}


def test_quick_answers_are_saved_while_a_rate_limit_holds_up_the_next():
    saved_before = []

    class Progress(Watcher):
        saved = 0

        def advanced(self, model, answers, spend):
            self.saved += answers

    def classify(text):
        saved_before.append(progress.saved)
        return "deny"

    progress = Progress()
    run(make_rows(2), classify, rpm=300, watcher=progress)
    assert saved_before[-1] >= 2
