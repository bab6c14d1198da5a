import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from pairspec.core.errors import InputError
from pairspec.items.answers import Answer, Run
from pairspec.items.item import YES_NO, Item, Option
from tests.report.samples import OPTIONS, make_pairs, make_run, report_of

KEYS = [option.key for option in OPTIONS]


def random_run(name, items, seed):
    generator = random.Random(seed)
    answers = {}
    for item in items:
        weights = [generator.randint(1, 4) + 2 * (key == item.gold) for key in item.keys]
        probs = {key: weight / sum(weights) for key, weight in zip(item.keys, weights, strict=True)}
        answers[item.id] = Answer(key=max(probs, key=probs.get), probs=probs, latency_ms=generator.random())
    return Run(name=name, model=name, answers=answers)


def test_family_figures_agree_with_scikit_learn():
    families = {"returns": make_pairs(40, family="returns"), "claims": make_pairs(10, 40, family="claims")}
    items = [item for members in families.values() for item in members]
    run = random_run("model", items, 0)
    figures, macro_f1s = report_of(items, run)["model"], []
    for name, members in families.items():
        gold, said = [item.gold for item in members], [run.answers[item.id].key for item in members]
        answers = figures.families[name].answers
        expected = metrics.precision_recall_fscore_support(gold, said, zero_division=np.nan)
        found = [
            [getattr(each, figure) for each in answers.values()] for figure in ("precision", "recall", "f1", "gold")
        ]
        assert np.array(found, float) == pytest.approx(np.array(expected), nan_ok=True)
        for key, row in zip(answers, metrics.confusion_matrix(gold, said), strict=True):
            confused = {other: times for other, times in zip(answers, row, strict=True) if times and other != key}
            assert answers[key].confused_with == confused
        macro_f1s.append(metrics.f1_score(gold, said, average="macro"))
    assert figures.macro_f1 == pytest.approx(np.mean(macro_f1s))
    probs = [[run.answers[item.id].probs[key] for key in sorted(KEYS)] for item in items]
    brier = metrics.brier_score_loss([item.gold for item in items], probs, labels=sorted(KEYS), scale_by_half=False)
    assert figures.brier == pytest.approx(brier)


def rounded(content):
    if isinstance(content, dict):
        return {key: rounded(value) for key, value in content.items()}
    if isinstance(content, list):
        return list(map(rounded, content))
    return pytest.approx(content) if isinstance(content, float) else content


@given(st.randoms(use_true_random=False), st.integers(1, 12))
def test_no_figure_depends_on_the_order_of_the_items(generator, count):
    items = make_pairs(count, edit="day") + make_pairs(4, 20, group="template", family="other", difficulty="hard")
    runs = random_run("a", items, count), random_run("b", items, -1)
    before, after = (report_of(order, *runs).to_dict() for order in (items, generator.sample(items, len(items))))
    assert sorted(before.pop("shared_misses")) == sorted(after.pop("shared_misses"))
    assert before == rounded(after)


def test_a_perfect_score_is_uncertain_and_tests_go_by_pair():
    items = make_pairs(20)
    report = report_of(items, make_run("a", items), make_run("b", items, range(8)))
    assert report["a"].pair_accuracy_ci == report["a"].accuracy_ci == pytest.approx((0.8316, 1), abs=1e-4)
    (found,) = report.comparisons
    assert (found.pair_p, found.mcnemar_p, found.significant) == (0.125, 0.0078125, False)


def test_a_group_counts_once_however_many_pairs_it_has():
    items = make_pairs(100, group="template")
    report = report_of(items, make_run("a", items, range(20)), make_run("b", items, range(120)))
    assert report.comparisons[0].pair_p == 1
    assert report["a"].accuracy_ci[0] < 0.1
    assert "1 independent case" in report.notes[0]


def test_options_without_probability_leave_every_figure_finite():
    (item, _) = items = make_pairs(1, gold="escalate")
    run = Run(name="m", model="m", answers={item.id: Answer(key="refund", probs={"refund": 0.875, "deny": 0.125})})
    figures = report_of(items, run)["m"]
    assert (figures.brier, figures.ece, figures.aurc) == pytest.approx((0.875**2 + 0.125**2 + 1, 0.875, 1))


def test_calibration_uses_the_top_probability():
    items = make_pairs(1)[:1]
    run = make_run("jev", items, probs=dict(zip(KEYS, [0.7, 0.1, 0.1, 0.1], strict=True)))
    (bin,) = report_of(items, run, bins=10)["jev"].reliability
    assert (bin.low, bin.high, bin.stated) == (0.6, 0.7, 0.7)


def test_unusable_replies_are_wrong_and_items_never_asked_are_not():
    items = make_pairs(4)
    run = make_run("m", items, probs={"refund": 0.5, "deny": 0.5})
    run.answers |= {
        "p0a": Answer("refused"),
        "p0b": Answer("refused"),
        "p1a": Answer("failed"),
        "other": Answer("failed"),
    }
    del run.answers["p3b"]
    figures = report_of(items, run)["m"]
    assert (figures.accuracy, figures.pair_accuracy, figures.same_answer) == (4 / 7, 1 / 3, 0)
    assert (figures.unusable, figures.unusable_kinds) == (3 / 7, {"refused": 2, "failed": 1})
    assert (figures.missing, figures.complete, figures.accuracy_at_50) == (1, False, 1)
    assert figures.risk_coverage[-1] == pytest.approx((1, 3 / 7))


def test_a_run_without_answers_has_null_figures_in_every_format():
    items = make_pairs(2)
    report = report_of(items, make_run("none", []), make_run("some", items))
    figures = report.to_dict(full=True)["runs"][0]
    assert {figures[key] for key in ("accuracy", "accuracy_ci", "macro_f1", "unusable", "cost_per_task_usd")} == {None}
    assert report.comparisons[0].pair_p is None
    assert "none is incomplete: 4 items never asked" in report.render("md")


def test_packed_answers_stay_out_of_latency_and_one_unknown_cost_makes_it_unknown():
    items = make_pairs(2)
    run = make_run("m", items, [0], latency_ms=10, cost_usd=0.5)
    for half in ("p1a", "p1b"):
        run.answers[half].packed, run.answers[half].latency_ms = True, 900
    figures = report_of(items, run)["m"]
    assert (figures.latency_p95_ms, figures.cost_per_task_usd, figures.cost_per_right_usd) == (10, 0.5, 2 / 3)
    run.answers["p0a"].cost_usd = None
    assert report_of(items, run)["m"].cost_per_task_usd is None
    assert "unknown" in report_of(items, run).render(full=True)


def test_unpaired_items_get_every_figure_but_the_pair_ones():
    items = make_pairs(5, pair_id=None)
    report = report_of(items, make_run("m", items, [0]))
    figures = report["m"]
    assert (report.pairs, figures.accuracy, figures.pair_accuracy, figures.same_answer) == (0, 0.9, None, None)
    assert "pair" not in report.render(full=True).lower()


def test_slices_count_a_pair_only_where_both_halves_fall():
    items = make_pairs(2, extra={"lang": "pl"}, edit="day") + make_pairs(1, 2)
    items[1] = replace(items[1], edit=None)
    report = report_of(items, make_run("m", items, [0]), by=["lang", "gold"])
    by = report["m"].by
    assert {value: part.pair_accuracy for value, part in by["lang"].items()} == {"(none)": 1, "pl": 0.5}
    assert (by["gold"]["refund"].accuracy, by["gold"]["refund"].pairs) == (2 / 3, 0)
    assert report["m"].edits["day"].pairs == 2
    assert report.edit_sizes["m"]["1 word"].pair_accuracy == 2 / 3


def test_baselines_change_neither_the_verdict_on_models_nor_their_shared_misses():
    items = make_pairs(30)
    models = make_run("good", items, [0]), make_run("poor", items, range(0, 14, 2))
    baselines = [make_run(name, items, [5], baseline=True) for name in ("keyword", "first")]
    alone, beside = report_of(items, *models), report_of(items, *baselines, *models)
    assert alone.comparisons[0].significant
    assert beside.comparison("good", "poor") == alone.comparisons[0]
    assert beside.shared_misses == alone.shared_misses == ["p0a"]
    assert beside.verdict.startswith(alone.verdict)


def test_variants_are_set_against_their_default_with_holm_and_rerun_noise():
    items = make_pairs(30)
    default = make_run("tev", items, [59])
    default.repeats = [make_run("tev", items, [0, 1, 59]).answers]
    runs = make_run("tev@keys_only", items, [*range(0, 12, 2), 59]), default, make_run("tev@careful", items)
    report = report_of(items, *runs)
    worse, better = report.variants["tev"]
    assert (worse.b, worse.accuracy_difference, worse.pairs_broken, better.pairs_fixed) == ("tev@keys_only", -0.1, 6, 1)
    assert (worse.pair_p, worse.holm_p, worse.significant) == (1 / 32, 1 / 16, False)
    assert report.comparisons[0].holm_p == worse.holm_p
    noise = report["tev"].rerun_noise
    assert (report["tev"].items, noise.changed, noise.accuracy_changes) == (60, 2 / 60, pytest.approx([-2 / 60]))
    assert "changes about 2 of its answers" in str(report)


def test_probes_are_reported_against_chance():
    items = make_pairs(40)
    runs = [make_run("m", items), make_run("m@rotated", items, range(30)), make_run("m@options_only", items, range(60))]
    report = report_of(items, *runs)
    rotated, blind = report.probes
    assert (rotated.drop, rotated.drop_significant, rotated.above_chance) == (30 / 80, True, True)
    assert (blind.accuracy, blind.chance, blind.above_chance) == (0.25, 0.25, False)
    assert "options_only" not in report.verdict


def test_a_barely_started_run_does_not_lead():
    items = make_pairs(20)
    report = report_of(items, make_run("started", items[:2]), make_run("done", items, [5]))
    assert report.ranked[0].name == "done"
    assert report.verdict.endswith("This is provisional: started is incomplete.")


def tagging(states=80):
    """Three labels on each state, from a model whose P(yes) runs low."""
    generator = random.Random(0)
    items, answers = [], {}
    for state in range(states):
        for label in ("joy", "anger", "fear"):
            truth = generator.random() < 0.3
            extra = {"label": label, "split": "dev" if state % 2 else "test"}
            fields = {"type": "noul", "options": YES_NO, "group": str(state), "extra": extra}
            items.append(
                Item(
                    id=f"{state}{label}",
                    state=f"text {state}",
                    question=f"{label}?",
                    gold="yes" if truth else "no",
                    **fields,
                )
            )
            p_yes = round(0.4 * generator.random() + 0.25 * truth, 3)
            answers[items[-1].id] = Answer(key="yes" if p_yes >= 0.5 else "no", probs={"yes": p_yes, "no": 1 - p_yes})
    truth = np.array([item.gold == "yes" for item in items]).reshape(-1, 3)
    p_yes = np.array([answer.probs["yes"] for answer in answers.values()]).reshape(-1, 3)
    return items, Run(name="m", model="m", answers=answers), truth, p_yes


def test_yes_no_figures_agree_with_scikit_learn():
    items, run, truth, p_yes = tagging()
    figures = report_of(items, run)["m"]
    found, flat = figures.yes_no, (truth.ravel(), p_yes.ravel())
    assert figures.auroc == found.auroc == pytest.approx(metrics.roc_auc_score(*flat))
    assert found.auprc == pytest.approx(metrics.average_precision_score(*flat))
    assert [figures.brier, found.brier] == pytest.approx([metrics.brier_score_loss(*flat)] * 2)
    assert found.micro_f1 == pytest.approx(metrics.f1_score(truth, p_yes >= 0.5, average="micro"))
    assert found.macro_f1 == pytest.approx(metrics.f1_score(truth, p_yes >= 0.5, average="macro"))
    assert max(bin.stated for bin in found.reliability) < 0.66 < max(bin.stated for bin in figures.reliability)


def test_thresholds_come_from_dev_and_are_applied_to_test():
    items, run, truth, p_yes = tagging()
    test = [item for item in items if item.extra["split"] == "test"]
    report = report_of(test, run, whole_set=items)
    found = report["m"].yes_no
    thresholds = [question.threshold for question in found.questions.values()]
    assert found.tuning.f1_tuned == pytest.approx(
        metrics.f1_score(truth[::2], p_yes[::2] >= thresholds, average="micro")
    )
    assert found.tuning.f1 == found.f1 < found.tuning.f1_tuned
    assert "tuned on the dev split" in report.render(full=True)
    relabelled = [replace(item, gold="yes") if item in test else item for item in items]
    again = report_of(relabelled, run)["m"].yes_no
    assert [question.threshold for question in again.questions.values()] == thresholds
    assert report_of(test, run)["m"].yes_no.tuning is None


def test_one_off_questions_are_pooled_and_are_not_labels():
    items, run, _, _ = tagging(10)
    items = [replace(item, question=item.id, state=item.id, extra={}) for item in items]
    found = report_of(items, run)["m"].yes_no
    assert (list(found.questions), found.micro_f1, found.macro_f1) == (["all"], None, None)


def test_score_figures_use_the_weighted_level_and_the_unrounded_gold():
    levels = tuple(map(Option, ["low", "mid", "high"]))
    items = make_pairs(3, type="score", options=levels)
    gold, high = [0, 2, 0.4, 1.2, 1, 2], [0.1, 0.4, 0.3, 0.2, 0.6, 0.9]
    items = [
        replace(item, gold=levels[round(score)].key, extra={"gold_score": score} if score % 1 else {})
        for item, score in zip(items, gold, strict=True)
    ]
    answers = {
        item.id: Answer(key="high" if p > 0.5 else "low", probs={"low": 1 - p, "high": p})
        for item, p in zip(items, high, strict=True)
    }
    run = Run(name="m", model="m", answers=answers)
    report = report_of(items, run)
    figures, level = report["m"], 2 * np.array(high)
    assert figures.spearman == pytest.approx(stats.spearmanr(gold, level).statistic)
    assert figures.score.mae == pytest.approx(metrics.mean_absolute_error(gold, level))
    assert (figures.score.pairs_ordered, figures.pair_accuracy) == (2 / 3, 0)
    assert [row["level"] for row in report.rows()] == pytest.approx(level)
    with pytest.raises(InputError, match="'gold_score' should be a number"):
        report_of([replace(items[0], extra={"gold_score": "high"})], run)
