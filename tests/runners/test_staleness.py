"""No retraining, drift or refresh lets an old answer stand for a new one, and none wastes a paid one."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import pairspec
from tests.runners.conftest import make_rows, reads_the_day, write_rows
from tests.standin.server import error
from tests.standin.wire import Said

LAZY = """
from pathlib import Path
import numpy
GENERATOR = numpy.random.default_rng(0)
def classify(state):
    GENERATOR.random()
    with open("calls.txt", "a") as log:
        log.write(".")
    return "refund" if "day 30" in state else Path("weights.txt").read_text()
"""


def accuracy_and_calls(*arguments, weights):
    Path("weights.txt").write_text(weights)
    Path("calls.txt").write_text("")
    command = [sys.executable, "-B", "-m", "pairspec", "run", "-m", *arguments, "--format", "json"]
    result = subprocess.run(command, capture_output=True, text=True)
    return json.loads(result.stdout)["runs"][0]["accuracy"], len(Path("calls.txt").read_text())


def test_a_retrained_function_is_asked_afresh():
    write_rows(make_rows(3))
    Path("mine.py").write_text(LAZY)
    outcomes = [accuracy_and_calls("python:mine:classify", weights=weights) for weights in ("deny", "wait")]
    assert outcomes == [(1, 6), (0.5, 6)]


def test_a_function_is_reused_until_a_file_that_it_depends_on_changes():
    write_rows(make_rows(3))
    Path("mine.py").write_text(LAZY)
    Path("pairs.yaml").write_text("models: {mine: {model: 'python:mine:classify', depends_on: 'weights.*'}}")
    outcomes = [accuracy_and_calls("mine", "--require", "accuracy=0.9", weights=w) for w in ("deny", "deny", "wait")]
    assert outcomes == [(1, 6), (1, 0), (0.5, 6)]
    Path("mine.py").write_text(LAZY.replace('"refund"', '"deny"'))
    assert accuracy_and_calls("mine", weights="wait") == (0, 6)


def test_a_function_may_declare_its_own_version():
    def run(key, version):
        def mine(state):
            return key

        mine.version = version
        return pairspec.run(make_rows(3), mine)["mine"].accuracy

    assert [run("deny", 1), run("wait", 1), run("wait", 2)] == [0.5, 0.5, 0]


def test_a_missing_dependency_is_refused(pairs, server):
    Path("pairs.yaml").write_text("models: {jev: {depends_on: gone.bin}}")
    assert "depends on gone.bin" in pairs("run", "-m", "jev").stderr and not server.requests


def test_an_object_with_a_generator_and_a_version_attribute_is_asked_afresh():
    class Model:
        version = "1.0"

        def __init__(self, key):
            self.key, self.generator = key, np.random.default_rng()

        def __call__(self, state):
            return self.key

    assert [pairspec.run(make_rows(3), Model(key))["Model"].accuracy for key in ("deny", "wait")] == [0.5, 0]


def drift(server):
    server.brain = lambda asked: Said("wait")


@pytest.mark.parametrize("model", ["jev", "openai:on-my-laptop"])
def test_a_gate_asks_again(server, scored, model):
    scored("run", "-m", model, "--require", "accuracy=0.9")
    drift(server)
    assert scored("run", "-m", model, "--require", "accuracy=0.9", "--dry-run")["calls"] == 6
    assert scored("run", "-m", model, "--require", "accuracy=0.9", exit_code=1)["runs"][0]["accuracy"] == 0
    assert scored("report", "-m", f"{model}~1")["runs"][0]["accuracy"] == 1


def test_a_version_vouches_for_stored_answers(server, scored):
    for version, calls in (("jan", 6), ("jan", 6), ("feb", 12)):
        Path("pairs.yaml").write_text(f"models: {{jev: {{version: {version}}}}}")
        scored("run", "-m", "jev", "--require", "accuracy=0.9")
        assert len(server.requests) == calls


def test_require_asks_again_for_what_was_reused_and_for_nothing_else(server):
    pairspec.run("items", "jev").require(accuracy=0.9)
    assert len(server.requests) == 6
    write_rows(make_rows(4))
    drift(server)
    report = pairspec.run("items", "jev")
    assert report["jev"].accuracy == 0.75
    for _ in range(2):
        with pytest.raises(AssertionError, match="accuracy is 0,"):
            report.require(accuracy=0.7)
    assert (len(server.requests), report["jev"].accuracy, report.new_spend.calls) == (14, 0, 8)


def test_a_gate_that_was_cut_short_does_not_become_the_reference(server, scored):
    write_rows(make_rows(12))
    scored("run", "-m", "jev")
    server.trouble = lambda request: error(402) if request.number == 27 else None
    scored("run", "-m", "jev", "--no-worse-than", "jev~1", "--concurrency", 1, exit_code=3)
    drift(server)
    report = scored("run", "-m", "jev", "--no-worse-than", "jev~1", exit_code=1)
    assert [(run["items"], run["accuracy"]) for run in report["runs"]] == [(24, 0), (24, 1)]
    assert scored("report", "-m", "jev~1")["runs"][0]["items"] == 24


def test_a_report_says_how_old_reused_answers_are(server, scored, monkeypatch):
    assert scored("run", "-m", "jev")["notes"] == []
    later = time.time() + 9.5 * 24 * 3600
    monkeypatch.setattr("time.time", lambda: later)
    for command in ("run", "report"):
        assert "up to 9 days old" in scored(command, "-m", "jev")["notes"][0]


def test_a_gap_between_versions_is_no_effect_of_the_prompt(server, scored):
    write_rows(make_rows(20))
    drift(server)
    scored("run", "-m", "jev")
    server.brain = lambda asked: Said(reads_the_day(asked).key, model="jev-1.16.0")
    report = scored("run", "-m", "jev", "-m", "jev@careful")
    assert report["variants"] == {}
    for verdict in (report["verdict"], scored("compare", "jev", "jev@careful")["verdict"]):
        assert "not an effect of the prompt" in verdict
    assert list(scored("run", "-m", "jev", "-m", "jev@careful", "--refresh")["variants"]) == ["jev"]


def test_variants_of_a_function_compare_only_within_one_command():
    write_rows(make_rows(3))
    pairspec.run("items", {"mine": lambda state: "wait"})
    pairspec.run("items", {"mine": lambda state: "deny"}, variants="careful")
    assert pairspec.make_report().variants == {}
    assert pairspec.run("items", {"mine": lambda state: "deny"}, variants=["default", "careful"]).variants


@pytest.mark.parametrize("status", [400, 500, 403])
def test_an_item_that_always_fails_does_not_keep_a_refresh_open(server, scored, status):
    write_rows(make_rows(20))
    scored("run", "-m", "jev", "--concurrency", 1)
    last = server.requests[-1].body["state"]
    server.trouble = lambda request: error(status) if request.body["state"] == last else None
    refresh = ("run", "-m", "jev", "--refresh", "--concurrency", 1)
    assert scored(*refresh, exit_code=3)["runs"][0]["items_right"] == 39
    drift(server)
    assert scored(*refresh, exit_code=3)["runs"][0]["items_right"] == 0


def test_a_refresh_of_some_items_keeps_the_answers_to_the_others(server, scored):
    scored("run", "-m", "jev", "--repeat", 2)
    drift(server)
    scored("run", "-m", "jev", "--refresh", "--limit", 1)
    new, old = scored("report", "-m", "jev", "-m", "jev~1")["runs"]
    assert (new["items"], new["items_right"], old["items_right"], new["rerun_noise"]["changed"]) == (6, 4, 6, 0)
    scored("run", "-m", "jev")
    assert len(server.requests) == 12 + 2


def test_a_wider_refresh_does_not_count_what_a_narrow_one_left_alone(server, scored):
    scored("run", "-m", "jev")
    drift(server)
    server.trouble = lambda request: error(402) if request.number == 8 else None
    scored("run", "-m", "jev", "--refresh", "--limit", 1, "--concurrency", 1, exit_code=3)
    assert scored("run", "-m", "jev", "--refresh")["runs"][0]["accuracy"] == 0
    assert len(server.requests) == 6 + 2 + 5


def test_no_gate_passes_the_stored_answers_of_a_retrained_function(pairs):
    write_rows(make_rows(3))
    Path("mine.py").write_text(LAZY)
    Path("pairs.yaml").write_text("models: {mine: {model: 'python:mine:classify', depends_on: 'weights.*'}}")
    accuracy_and_calls("mine", weights="deny")
    gate = "report", "--require", "accuracy=0.9"
    assert pairs(*gate).exit_code == 0
    for file in ("weights.txt", "mine.py", "weights.new"):
        before = Path(file).read_text() if Path(file).exists() else ""
        Path(file).write_text(f"{before} ")
        result = pairs(*gate)
        assert result.exit_code == 1
        assert "mine cannot be judged: a file that it depends on has changed" in result.stderr
        assert "The answers of mine are out of date" in pairs("report").stdout
        Path(file).write_text(before) if before else Path(file).unlink()
        assert pairs(*gate).exit_code == 0
    # Without the files, as on a machine that has only the store, nothing shows a change.
    Path("weights.txt").unlink()
    assert pairs(*gate).exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("version: one", "version: two", "its `version`"),
        ("system: Route", "system: Sort", "its entry in pairs.yaml"),
        ("openai:small", "openai:large", "its entry in pairs.yaml"),
        ("advice: Look", "advice: Think", "its variant in pairs.yaml"),
        ("rpm: 9000", "rpm: 8000", None),
    ],
)
def test_no_gate_passes_stored_answers_after_the_settings_change(server, pairs, old, new, changed):
    settings = "models: {prod: {model: 'openai:small', version: one, system: Route, rpm: 9000}}\n"
    settings += "variants: {mine: {advice: Look}}"
    Path("pairs.yaml").write_text(settings)
    assert pairs("run", "-m", "prod@mine").exit_code == 0
    Path("pairs.yaml").write_text(settings.replace(old, new))
    result = pairs("report", "--require", "accuracy=0.9")
    assert (result.exit_code, f"{changed} has changed" in result.stderr) == ((1, True) if changed else (0, False))
    assert pairs("run", "-m", "prod@mine").exit_code == 0
    assert pairs("report", "--require", "accuracy=0.9").exit_code == 0


@pytest.mark.parametrize(
    ("entry", "old", "new", "changed"),
    [
        ("model: 'openai:small', version: v2 beta", " beta", "", "its `version`"),
        ("model: 'openai:small', depends_on: [v1.bin]", "v1.bin", "v2.bin", "its `depends_on`"),
        ("model: 'openai:small', depends_on: [v1.bin]", "v1.bin", "v1.bin, v2.bin", "its `depends_on`"),
        ("model: 'openai:small', depends_on: [v1.bin]", "v1.bin", "copy.bin", None),
        ("model: 'python:repointed:f', depends_on: [v1.bin]", "v1.bin", "v2.bin", "its `depends_on`"),
        ("model: 'python:repointed:f', depends_on: [v1.bin]", "v1.bin", "copy.bin", None),
        ("model: 'openai:small', headers: {x-model: a}", "x-model: a", "x-model: b", "its entry in pairs.yaml"),
        ("model: 'openai:small', base_url: URL/v1, key_env: OPENAI_API_KEY", "/v1", "/v2", "its entry in pairs.yaml"),
        ("model: 'openai:small', base_url: URL/v1, key_env: OPENAI_API_KEY", "/v1", "/v1/", None),
        ("model: http, url: 'URL/classify?v=1', body: ['{{ state }}']", "v=1", "v=2", "its entry in pairs.yaml"),
    ],
)
def test_no_gate_passes_stored_answers_after_an_entry_names_another_model(server, pairs, entry, old, new, changed):
    files = {"v1.bin": "1", "copy.bin": "1", "v2.bin": "2", "repointed.py": "def f(text): return 'deny'"}
    for name, text in files.items():
        Path(name).write_text(text)
    sys.modules.pop("repointed", None)
    server.endpoint = lambda request: {"deny": 0.9, "refund": 0.1}
    gate = "report", "--require", "accuracy=0.5"
    Path("pairs.yaml").write_text(f"models: {{prod: {{{entry}}}}}".replace("URL", server.url))
    assert pairs("run", "-m", "prod").exit_code == pairs(*gate).exit_code == 0
    Path("pairs.yaml").write_text(f"models: {{prod: {{{entry.replace(old, new)}}}}}".replace("URL", server.url))
    result = pairs(*gate)
    assert (result.exit_code, f"{changed} has changed" in result.stderr) == ((1, True) if changed else (0, False))


def test_no_gate_passes_stored_answers_after_the_worked_examples_change(server, pairs):
    examples = write_rows(make_rows(5)[6:], "examples/set.jsonl")
    gate = "report", "--require", "accuracy=0.9"
    assert pairs("run", "-m", "jev@examples").exit_code == pairs(*gate).exit_code == 0
    write_rows([row | {"id": f"new-{row['id']}", "note": "unseen"} for row in examples], "examples/set.jsonl")
    assert pairs(*gate).exit_code == 0
    write_rows(examples[:2], "examples/set.jsonl")
    result = pairs(*gate)
    assert (result.exit_code, "a worked example has changed" in result.stderr) == (1, True)


def test_no_gate_passes_stored_answers_after_a_checkpoint_is_replaced(pairs, monkeypatch):
    from pairspec.runners.providers.local.huggingface import Local

    monkeypatch.setattr(Local, "prepare", lambda self: None)
    monkeypatch.setattr(Local, "answer", lambda self, requests: [{"key": "deny"}] * len(requests))
    write_rows(make_rows(3))
    Path("model").mkdir()
    Path("model/model.safetensors").write_text("old")
    assert pairs("run", "-m", "local:./model").exit_code == pairs("report", "--require", "accuracy=0.5").exit_code == 0
    Path("model/model.safetensors").write_text("newer")
    assert "its folder has changed" in pairs("report", "--require", "accuracy=0.5").stderr


def test_a_report_on_a_run_of_one_split_points_to_the_option(pairs):
    write_rows(make_rows(10))
    pairs("run", "-m", "first", "--split", "test")
    assert "first answered only the test split. To score that alone, add --split test." in pairs("report").stderr
    assert "only the" not in pairs("report", "--split", "test").output


def test_the_default_store_is_kept_out_of_git_and_the_users_own_folder_is_not(pairs):
    write_rows(make_rows(1))
    pairs("run", "-m", "first")
    pairs("run", "-m", "first", "--store", "results")
    assert list(map(str, Path().glob("*/.gitignore"))) == [".pairs/.gitignore"]
