"""One run's figures."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from statistics import fmean
from typing import Any

import numpy as np

from pairspec.analysis.calibration import calibration_error, error_if_calibrated, reliability
from pairspec.analysis.intervals import Floats, bootstrap_interval
from pairspec.analysis.ranking import risk_at, risk_curve
from pairspec.items.answers import Run
from pairspec.items.item import Item
from pairspec.report import slices
from pairspec.report.figures import AnswerFigures, FamilyFigures, RerunNoise, RunFigures
from pairspec.report.question_types import LevelScorer, YesNoScorer
from pairspec.report.sheet import Marks, Sheet, defined, mean, probe_of

CURVE_POINTS = 40
_ALL = "all"


class Measurer:
    """Holds what every run's figures share."""

    def __init__(self, sheet: Sheet, *, bins: int = 15, by: Sequence[str] = (), whole_set: Sequence[Item] = ()) -> None:
        self._sheet, self._bins = sheet, bins
        self._overall = slices.Slicing(sheet, np.zeros(len(sheet.items), np.int64), [_ALL])
        self._families = slices.Slicing(sheet, sheet.family, sheet.families)
        self._difficulty = slices.by_difficulty(sheet)
        self._edits = slices.by_edit_kind(sheet)
        self._by = {field: slices.by_field(sheet, field) for field in by}
        self._yes_no = YesNoScorer(sheet, whole_set or sheet.items) if sheet.of_type("noul").any() else None
        self._levels = LevelScorer(sheet) if sheet.of_type("score").any() else None

    def measure(self, run: Run, marks: Marks) -> RunFigures:
        sheet, asked = self._sheet, marks.asked
        families = self._family_figures(marks)
        yes_no = self._yes_no.score(run.answers, self._bins) if self._yes_no else None
        score = self._levels.score(marks) if self._levels else None
        unusable = [marks.answers[at] for at in np.flatnonzero(asked & ~marks.usable).tolist()]
        return RunFigures(
            name=run.name,
            model=run.model,
            variant=run.variant,
            probe=probe_of(run),
            baseline=run.baseline or probe_of(run) == "options_only",
            complete=bool(marks.replied.all()),
            missing=int((~asked).sum()),
            **self._overall.score(marks).get(_ALL, slices.accuracy_fields()),
            accuracy_bootstrap_ci=bootstrap_interval(*sheet.by_cluster(marks.right, asked)) if asked.any() else None,
            chance=mean(sheet.chance[asked]),
            macro_f1=fmean(family.macro_f1 for family in families.values()) if families else None,
            unusable=mean(~marks.usable[asked]),
            unusable_kinds=dict(Counter(answer.status for answer in unusable).most_common()),
            **_calibration(marks, self._bins),
            **_selective(marks),
            **_cost_and_speed(marks),
            auroc=yes_no.auroc if yes_no else None,
            spearman=score.spearman if score else None,
            yes_no=yes_no,
            score=score,
            rerun_noise=_rerun_noise(run, marks),
            families=families,
            difficulty=slices.accuracies(self._difficulty, marks),
            edits=slices.accuracies(self._edits, marks),
            by={field: slices.accuracies(slicing, marks) for field, slicing in self._by.items()},
            **_provenance(marks),
            prompt=run.prompt,
            price=run.price,
        )

    def _family_figures(self, marks: Marks) -> dict[str, FamilyFigures]:
        answers = _answer_figures(marks)
        return {
            name: FamilyFigures(
                **fields,
                majority_baseline=max(answer.gold for answer in answers[name].values()) / fields["items"],
                macro_f1=fmean(answer.f1 for answer in answers[name].values()),
                answers=dict(sorted(answers[name].items())),
            )
            for name, fields in sorted(self._families.score(marks).items())
        }


def _answer_figures(marks: Marks) -> dict[str, dict[str, AnswerFigures]]:
    """By family and key, for the answers that are gold or predicted."""
    sheet, labels = marks.sheet, len(marks.sheet.labels)
    counted = (sheet.gold[marks.asked], marks.key[marks.usable], marks.key[marks.right])
    counts = np.transpose([np.bincount(numbers, minlength=labels) for numbers in counted]).tolist()
    families: dict[str, dict[str, AnswerFigures]] = {name: {} for name in sheet.families}
    for (family, key), (gold, predicted, right) in zip(sheet.labels, counts, strict=True):
        if gold or predicted:
            families[sheet.families[family]][key] = AnswerFigures(
                gold=gold,
                predicted=predicted,
                precision=right / predicted if predicted else None,
                recall=right / gold if gold else None,
                f1=2 * right / (gold + predicted),
                confused_with={},
            )
    wrong = marks.usable & ~marks.right
    cells, times = np.unique(sheet.gold[wrong] * labels + marks.key[wrong], return_counts=True)
    confusions = [
        (-count, sheet.labels[cell % labels][1], sheet.labels[cell // labels])
        for cell, count in zip(cells.tolist(), times.tolist(), strict=True)
    ]
    for negated, given, (family, key) in sorted(confusions):
        families[sheet.families[family]][key].confused_with[given] = -negated
    return families


def _calibration(marks: Marks, bins: int) -> dict[str, Any]:
    known = ~np.isnan(marks.confidence)
    stated = marks.confidence[known]
    curve = reliability(stated, marks.right[known], bins)
    return {
        "items_with_probabilities": len(stated),
        "ece": calibration_error(curve) if curve else None,
        "ece_if_calibrated": error_if_calibrated(stated, bins) if curve else None,
        "brier": mean(marks.brier) if curve else None,
        "reliability": curve,
        "option_mass": mean(marks.amounts("mass")) if curve else None,
    }


def _selective(marks: Marks) -> dict[str, Any]:
    if np.isnan(marks.confidence).all():
        return {"accuracy_at_80": None, "accuracy_at_50": None, "aurc": None, "risk_coverage": []}
    # Replies without probabilities rank last, so that full coverage is the run's accuracy.
    curve = risk_curve(np.nan_to_num(marks.confidence[marks.asked], nan=-1), marks.right[marks.asked])
    kept = sorted({-(-len(curve) * step // CURVE_POINTS) for step in range(1, CURVE_POINTS + 1)})
    return {
        "accuracy_at_80": 1 - risk_at(curve, 0.8),
        "accuracy_at_50": 1 - risk_at(curve, 0.5),
        "aurc": float(curve.mean()),
        "risk_coverage": [(size / len(curve), float(curve[size - 1])) for size in kept],
    }


def latency_percentiles(latency: Floats) -> list[float | None]:
    """p50 and p95 of those that are known."""
    timed = latency[~np.isnan(latency)]
    return list(np.percentile(timed, [50, 95]).tolist()) if len(timed) else [None, None]


def _cost_and_speed(marks: Marks) -> dict[str, Any]:
    p50, p95 = latency_percentiles(marks.latency)
    replies, right = int(marks.replied.sum()), int(marks.right.sum())
    cost = defined(marks.cost.sum()) if replies else None
    return {
        "latency_p50_ms": p50,
        "latency_p95_ms": p95,
        "cost_usd": cost,
        "cost_per_task_usd": None if cost is None else cost / replies,
        "cost_per_right_usd": None if cost is None or not right else cost / right,
        "input_tokens": mean(marks.amounts("input_tokens")),
        "output_tokens": mean(marks.amounts("output_tokens")),
    }


def _provenance(marks: Marks) -> dict[str, Any]:
    times = [answer.at for answer in marks.answers if answer.at is not None]
    first, last = (
        datetime.fromtimestamp(pick(times), UTC).isoformat(timespec="seconds") if times else None for pick in (min, max)
    )
    served = sorted({answer.served for answer in marks.answers if answer.served})
    return {"served": served, "first_answer_at": first, "last_answer_at": last}


def _rerun_noise(run: Run, first: Marks) -> RerunNoise | None:
    changes, changed, compared = [], 0, 0
    for answers in run.repeats:
        again = Marks(first.sheet, answers)
        both = first.replied & again.replied
        if both.any():
            changes.append(float(again.right[both].mean() - first.right[both].mean()))
            changed += int((again.key != first.key)[both].sum())
            compared += int(both.sum())
    return RerunNoise(repeats=len(changes), changed=changed / compared, accuracy_changes=changes) if changes else None
