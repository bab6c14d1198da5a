"""The headline metrics, against scikit-learn and scipy."""

import json
from dataclasses import replace
from statistics import fmean
from typing import get_args

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import pairspec
from pairspec.analysis.benchmark import HEADLINES, Benchmark
from pairspec.analysis.results import ItemTable, Results
from pairspec.items.answers import Answer
from pairspec.items.headlines import HeadlineName
from pairspec.items.item import YES_NO, Item, Option
from tests.items.samples import save

LEVELS = tuple(map(Option, "01234"))


def scored(items, answers):
    table = ItemTable(items)
    return Benchmark(table, {"run": Results(table, answers)}, 15)


def only(items, answers):
    return scored(items, answers).data_sets[0].runs["run"]


def tagging(headline, seed=0, rows=120, labels=4, name="set"):
    """Items and answers, with the truth and P(yes) as a row for each input and a column for each label."""
    draw = np.random.default_rng(seed)
    truth = draw.random((rows, labels)) < np.linspace(0.15, 0.6, labels)
    p = (0.3 * truth + 0.7 * draw.random((rows, labels))).round(2) * 0.999
    items, answers = [], {}
    for (row, label), yes in np.ndenumerate(truth):
        id, stated = f"{name}{row}-{label}", float(p[row, label])
        extra = {"data_set": name, "headline": headline, "label": str(label), "source": f"s{min(row // 20, 2)}"}
        fields = {"state": str(row), "question": f"{label}?", "options": YES_NO, "type": "noul", "extra": extra}
        items.append(Item(id=id, gold="yes" if yes else "no", group=f"{name}{row}", **fields))
        answers[id] = Answer(key="yes" if stated >= 0.5 else "no", probs={"yes": stated, "no": 1 - stated})
    return items, answers, truth, p


def ratings(headline, seed):
    """As `tagging`, with an axis each for documents, their summaries and the questions."""
    draw = np.random.default_rng(seed)
    gold = draw.integers(0, 13, (12, 6, 2)) / 3
    gold[0, :, 0] = 2
    level = np.clip(gold + draw.normal(0, 1.5, gold.shape), 0, 4).round(1)
    items, answers = [], {}
    for place, value in np.ndenumerate(gold):
        extra = {"data_set": "set", "headline": headline, "label": str(place[2]), "gold_score": value}
        fields = {"state": str(place[:2]), "question": "Q", "options": LEVELS, "type": "score", "extra": extra}
        items.append(Item(id=str(place), gold=str(round(value)), group=str(place[0]), **fields))
        answers[str(place)] = Answer(key="4", probs={"0": 1 - level[place] / 4, "4": level[place] / 4})
    return items, answers, gold, level


def test_every_name_that_a_task_may_give_has_a_metric():
    assert set(get_args(HeadlineName)) == set(HEADLINES)


@pytest.mark.parametrize("seed", range(3))
def test_yes_or_no_headlines(seed):
    _, _, truth, p = tagging("f1", seed)
    said, source = p >= 0.5, np.minimum(np.arange(120) // 20, 2)
    expected = {
        "accuracy": metrics.accuracy_score(truth.ravel(), said.ravel()),
        "f1": metrics.f1_score(truth.ravel(), said.ravel()),
        "macro_f1": metrics.f1_score(truth, said, average="macro"),
        "micro_f1": metrics.f1_score(truth, said, average="micro"),
        "mean_auprc": metrics.average_precision_score(truth, p, average="macro"),
        "mean_balanced_accuracy": fmean(
            metrics.balanced_accuracy_score(truth[source == n].ravel(), said[source == n].ravel()) for n in range(3)
        ),
    }
    for headline, value in expected.items():
        found = only(*tagging(headline, seed)[:2])
        assert found.value == pytest.approx(value) and found.ci[0] < value < found.ci[1]
        assert found.mean_auroc == pytest.approx(metrics.roc_auc_score(truth, p, average="macro"))


def test_a_label_that_never_occurs_counts_as_0_in_macro_f1():
    items, answers, truth, p = tagging("macro_f1")
    truth[:, 0], p[:, 0] = False, 0
    answers |= {item.id: Answer(key="no") for item in items[::4]}
    items[::4] = [replace(item, gold="no") for item in items[::4]]
    expected = metrics.f1_score(truth, p >= 0.5, average="macro", zero_division=0)
    assert only(items, answers).value == pytest.approx(expected)


def test_the_interval_resamples_whole_rows():
    items, answers, truth, p = tagging("micro_f1")

    def micro_f1(rows):
        return 2 * (truth[rows] & (p[rows] >= 0.5)).sum() / (truth[rows].sum() + (p[rows] >= 0.5).sum())

    expected = stats.bootstrap([np.arange(120)], micro_f1, n_resamples=2000, method="percentile", rng=0)
    assert only(items, answers).ci == pytest.approx(tuple(expected.confidence_interval), abs=0.01)
    assert only(items[:36], answers).ci is None


@pytest.mark.parametrize("seed", range(2))
def test_spearman_headlines(seed):
    items, answers, gold, level = ratings("spearman", seed)
    whole = fmean(stats.spearmanr(gold[..., n].ravel(), level[..., n].ravel()).statistic for n in range(2))
    assert only(items, answers).value == pytest.approx(whole)
    within = fmean(
        fmean(stats.spearmanr(a, b).statistic for a, b in zip(gold[..., n], level[..., n], strict=True) if np.ptp(a))
        for n in range(2)
    )
    found = only(*ratings("spearman_in_groups", seed)[:2])
    assert found.value == pytest.approx(within) and found.ci[0] < within < found.ci[1]


def test_calibration_is_pooled_over_answers_by_kind():
    sets = [tagging("f1", 0, 50, 1, "a"), tagging("accuracy", 1, 200, 1, "b"), tagging("macro_f1", 2, 30, 3, "c")]
    found = scored([item for each in sets for item in each[0]], {k: v for each in sets for k, v in each[1].items()})
    truth, p = (np.concatenate([each[at].ravel() for each in sets[:2]]) for at in (2, 3))
    gaps = stats.binned_statistic(p, truth - p, "sum", bins=15, range=(0, 1)).statistic
    pools = found.pooled["run"]
    assert (pools["yes_no"].data_sets, pools["yes_no"].ece) == (2, pytest.approx(np.abs(gaps).sum() / 250))
    assert (pools["multi_label"].items, "choice" in pools) == (90, False)


def test_unusable_replies_are_wrong_or_left_out_and_unasked_items_are_neither():
    for headline, left_out in (("f1", 0), ("mean_auprc", 30)):
        items, answers, truth, p = tagging(headline, labels=1)
        answers |= {item.id: Answer("refused") for item in items[:30]}
        found = only(items, {item.id: answers[item.id] for item in items[:100]})
        said = np.concatenate([~truth[:30], p[30:100] >= 0.5])
        expected = (
            metrics.average_precision_score(truth[30:100], p[30:100])
            if left_out
            else metrics.f1_score(truth[:100], said)
        )
        assert (found.items, found.left_out, found.value) == (100, left_out, pytest.approx(expected))


def test_the_report_sets_a_run_beside_the_published_figures(pairs):
    intents, said = ["timer", "timer", "alarm", "alarm", "oos"], ["timer", "oos", "alarm", "alarm", "alarm"]
    rows = [{"text": f"t{n}", "intent": intent} for n, intent in enumerate(intents)]
    items = pairspec.import_items(rows, "clinc150", out="items").items
    save("mine.jsonl", [{"item_id": item.id, "key": key} for item, key in zip(items, said, strict=True)])
    [row] = json.loads(pairs("report", "--answers", "mine.jsonl", "--format", "json").stdout)["benchmark"]["data_sets"]
    own = row["runs"]["mine"]
    assert (own["value"], own["in_scope_accuracy"]) == (0.6, metrics.accuracy_score(intents[:4], said[:4]))
    assert (row["published"]["jev"], row["published"]["examples"]) == (0.895, 5500)
    text = " ".join(pairs("report", "--answers", "mine.jsonl").stdout.split())
    assert "clinc150 accuracy 5 .600 (.147-.947) .895 .888 .683" in text and "made with other wording" in text
