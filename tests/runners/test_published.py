"""The public benchmark's recorded answers, replayed in each vendor's wire format."""

import json

import pytest

from pairspec.api.inputs import load
from tests.standin.wire import Said


def test_replayed_over_http_gives_the_published_figures(standin, public, scored):
    by_state = {(item.state, item.question): item.id for item in load(public / "items")}
    recorded = {
        name: {row["item_id"]: row for row in map(json.loads, (public / "answers" / f"{name}.jsonl").open())}
        for name in ("tev", "jev")
    }

    def replay(asked):
        row = recorded["jev" if "jev" in asked.model else "tev"][by_state[asked.state, asked.question]]
        return Said(row["key"], row["probs"], None, row["input_tokens"], row["output_tokens"], row["model"])

    standin.brain = replay
    report = scored("run", public / "items", "-m", "tev", "-m", "jev", "--bins", 10)

    tev, jev = report["runs"]
    assert (tev["accuracy"], tev["pair_accuracy"], jev["accuracy"], jev["pair_accuracy"]) == (0.9, 0.8, 0.9725, 0.95)
    assert [round(run[name], 3) for run in (tev, jev) for name in ("ece", "brier")] == [0.031, 0.158, 0.020, 0.041]
    assert [round(run["cost_per_task_usd"] * 1e6, 2) for run in (tev, jev)] == [10.33, 19.64]
    assert report["comparisons"][0]["mcnemar_p"] == pytest.approx(1.08e-06, rel=0.01)
    assert len(standin.requests) == 800


@pytest.mark.parametrize(("model", "per_million"), [("tev", 10.33), ("jev", 19.64)])
def test_the_estimate_is_near_the_published_cost(public, scored, model, per_million):
    forecast = scored("run", public / "items", "-m", model, "--dry-run")
    assert forecast["calls"] == 400
    assert forecast["cost_usd"] == pytest.approx(400 * per_million / 1e6, rel=0.25)


def test_the_embedded_model_reads_topics_but_not_edits(public, scored):
    embed, keyword = scored("run", public / "items")["runs"]
    assert (embed["name"], keyword["name"]) == ("embed", "keyword")
    assert embed["accuracy"] == pytest.approx(0.438, abs=0.03)
    assert embed["pair_accuracy"] == pytest.approx(0.165, abs=0.03)
