"""A project made by the released version opens whole: the same figures, the same split, and no call paid twice."""

import json
import shutil
from pathlib import Path

import pytest

import pairspec

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text())
HOSTED = [
    "-m jev --repeat 2",
    "-m jev --variant careful --variant keys_only",
    "-m tev -m decisions",
    "-m tev@terse --split dev",
    "-m anthropic:claude-haiku-5-5 --limit 6",
]


@pytest.fixture(autouse=True)
def released(project):
    """There is no key in reach, so a command that needs a hosted call is refused before it connects."""
    shutil.copytree(HERE / "project", project, dirs_exist_ok=True)
    Path(".pairs").mkdir()
    Path("store.sqlite").rename(".pairs/calls.sqlite")


def check_reports(pairs):
    for line, then in EXPECTED["reports"].items():
        now = json.loads(pairs("report", *line.split(), "--format", "json").stdout)
        assert [run["name"] for run in now["runs"]] == [run["name"] for run in then["runs"]]
        for run, before in zip(now["runs"], then["runs"], strict=True):
            for name, value in before.items():
                assert run[name] == pytest.approx(value), (line, run["name"], name)
        for name in ("items", "pairs", "shared_misses", "prompts_tried_on_test", "total_spend"):
            assert now[name] == pytest.approx(then[name]), (line, name)
        for name in ("a_only", "b_only", "mcnemar_p"):
            assert [each[name] for each in now["comparisons"]] == [each[name] for each in then["comparisons"]]


def test_it_gives_the_same_figures(pairs):
    check_reports(pairs)


def test_it_repeats_no_hosted_call(pairs):
    for line in HOSTED:
        result = pairs("run", *line.split(), "--format", "json")
        assert (result.exit_code, json.loads(result.stdout)["new_spend"]["calls"]) == (0, 0), result.stderr
    # Some of its calls were rejected, and those alone are left to ask.
    assert [forecast.remaining for forecast in pairspec.dry_run("items", "strict")] == [4]
    check_reports(pairs)


def test_generating_and_importing_again_keep_the_split_ids_and_option_orders(pairs):
    def placed():
        return {item.id: (item.state, item.options) for item in pairspec.load("items")}

    before = placed()
    assert [item.id for item in pairspec.load("items", split="dev")] == EXPECTED["dev"]
    assert pairs("generate").exit_code == 0
    flags = "--state text --label label --question Damaged? --type noul --alternating --force"
    assert pairs("import", "damage.csv", *flags.split()).exit_code == 0
    assert placed() == before
    assert [item.id for item in pairspec.load("items", split="dev")] == EXPECTED["dev"]
    check_reports(pairs)


def test_the_spec_alone_gives_the_same_requests():
    before = [(item.id, item.state, item.options) for item in pairspec.load("items/returns.yaml")]
    shutil.rmtree("items")
    assert [(item.id, item.state, item.options) for item in pairspec.generate().items] == before
