"""The four recorded models on the public set."""

import json

import pytest

from pairspec.api.deciding import cascade, compare, plan
from pairspec.api.reporting import make_report

MODELS = ["tev", "jev", "glm", "opus"]


@pytest.fixture
def files(public):
    return {name: public / "answers" / f"{name}.jsonl" for name in MODELS}


def test_every_published_figure_is_reproduced(pairs, public, files):
    result = pairs(
        "report", public / "items", *(f"--answers={file}" for file in files.values()), "--bins=10", "--format=json"
    )
    assert result.exit_code == 0
    report = json.loads(result.stdout)
    runs = report["runs"]

    def column(key, models=4):
        return [run[key] for run in runs[:models]]

    assert (report["items"], report["pairs"], column("name")) == (400, 200, MODELS)
    assert column("accuracy") == [right / 400 for right in (360, 389, 396, 397)]
    assert column("pair_accuracy") == [right / 200 for right in (160, 190, 196, 197)]
    assert column("macro_f1") == pytest.approx([0.885, 0.955, 0.980, 0.994], abs=5e-4)
    for run, published in zip(runs, [(0.87, 0.925), (0.955, 0.988), (0.98, 0.998), (0.982, 1)], strict=True):
        (low, high), (shown_low, shown_high) = run["accuracy_bootstrap_ci"], run["accuracy_ci"]
        assert (low, high) == pytest.approx(published, abs=0.003)
        assert shown_high - shown_low <= 1.3 * (high - low)
    assert column("ece") == pytest.approx([0.031, 0.020, None, None], abs=5e-4)
    assert column("brier") == pytest.approx([0.158, 0.041, None, None], abs=5e-4)
    assert column("latency_p50_ms", 2) + column("latency_p95_ms", 2) == pytest.approx([173, 459, 215, 954], abs=1)
    assert column("cost_per_task_usd") == pytest.approx([10.33e-6, 19.64e-6, None, None], abs=5e-9)
    families = runs[0]["families"]
    assert [round(100 * family["majority_baseline"]) for family in families.values()] == [48, 12, 50, 50, 46, 30, 6, 16]
    clarify = families["agent_routing"]["answers"]["ask_clarifying_question"]
    assert (clarify["precision"], clarify["recall"]) == (1, 0.25)
    first = report["comparisons"][0]
    assert [first[key] for key in ("a", "b", "a_only", "b_only", "both_wrong")] == ["tev", "jev", 4, 33, 7]
    assert [first["mcnemar_p"], first["pair_p"]] == pytest.approx([1.08e-6, 1.31e-7], rel=0.005)
    assert report["shared_misses"] == ["content_moderation-023a", "review_sentiment-021a"]
    assert report["tie_groups"] == [["opus", "glm", "jev"], ["tev"]]


def test_the_decisions_agree_with_the_report(public, files):
    items, tev, jev = public / "items", files["tev"], files["jev"]
    report = make_report(items, answers=[tev, jev])
    assert compare(tev, jev, items).comparison == report.comparisons[0]
    mixed = cascade(tev, jev, items).outcome
    assert report["tev"].accuracy < mixed.accuracy < report["jev"].accuracy
    assert report["tev"].cost_per_task_usd < mixed.cost_per_task_usd < report["jev"].cost_per_task_usd
    assert plan(items, answers=[tev, jev]).verdict.endswith("The pilot has enough.")
