"""The metrics that only yes-or-no and score questions have."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import nan

import numpy as np

from pairspec.analysis.calibration import calibration_error, reliability
from pairspec.analysis.costs import MistakeCosts
from pairspec.analysis.intervals import Flags, Floats, Ints
from pairspec.analysis.ranking import auroc, average_precision, best_threshold, f1, spearman
from pairspec.analysis.results import NO_KEY, ItemTable, Results, chances_of_yes, encode, mean, mean_of_defined
from pairspec.analysis.scores import ScoreMetrics, Tuning, YesNoMetrics, YesNoQuestion
from pairspec.core.errors import InputError, Problem
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Answer
from pairspec.items.item import Item
from pairspec.items.item_list import Ids
from pairspec.items.splits import splits_of

FEWEST_TO_TUNE, FEWEST_OF_EACH = 30, 5


def _can_tune(truth: Flags) -> bool:
    return len(truth) >= FEWEST_TO_TUNE and min(truth.sum(), (~truth).sum()) >= FEWEST_OF_EACH


def members_by_code(part: Ints) -> list[Ints]:
    """The positions that hold 0, those that hold 1, and so on."""
    return np.split(np.argsort(part, kind="stable"), np.cumsum(np.bincount(part))[:-1])


def _questions_of(items: Sequence[Item]) -> tuple[Ints, list[str]]:
    """Groups the items by their `label` field, or else their question. One-off questions are pooled by family."""
    unlabelled = {(item.question, item.pair_id or item.id) for item in items if "label" not in item.extra}
    shared = {question: question for question, uses in Counter(each for each, _ in unlabelled).items() if uses > 1}
    code, distinct = encode(
        [(item.family, str(item.extra.get("label", shared.get(item.question, "")))) for item in items]
    )
    several = len({family for family, _ in distinct}) > 1
    merged, names = encode(f"{family}: {name}" if name and several else name or family for family, name in distinct)
    return merged[code], names


class YesNoScorer:
    """Scores the reported `noul` items. Thresholds are tuned on the dev part of the whole set."""

    def __init__(self, table: ItemTable, whole_set: Sequence[Item], costs: MistakeCosts | None = None) -> None:
        self._costs = (costs.of("yes", "no"), costs.of("no", "yes")) if costs else None
        repeats = {table.ids[at] for at in np.flatnonzero(~table.distinct).tolist()}
        items = [item for item in whole_set if item.type == "noul" and item.gold and item.id not in repeats]
        self._ids = Ids([item.id for item in items])
        self._reported = np.ones(len(items), bool)
        if len(whole_set) > len(table.ids):
            self._reported[:] = list(map(set(table.ids).__contains__, self._ids))
        self._truth = np.array([item.gold == "yes" for item in items])
        splits = np.array(splits_of(items))
        self._dev, self._test = splits == "dev", splits == "test"
        question, names = _questions_of(items)
        self._questions = dict(zip(names, members_by_code(question), strict=True))
        state = encode(item.text for item in items)[0]
        questions_of_state = np.bincount(np.unique(state * len(names) + question) // len(names))
        self._tagging = questions_of_state[state] > 1

    def score(self, answers: Mapping[str, Answer], bins: int) -> YesNoMetrics | None:
        given = AnswerTable.of(answers, self._ids)
        asked = given.asked & self._reported
        if not asked.any():
            return None
        truth = self._truth
        # An unusable reply is wrong, so it stands as the opposite of the truth.
        usable = given.has("key")
        yes, p_yes = np.where(usable, given.holds("key", "yes"), ~truth), chances_of_yes(given)
        stated = usable & ~np.isnan(p_yes)
        rated, test, dev = asked & stated, asked & self._test, stated & self._dev
        tuned = yes.copy()
        questions, label_f1s, tuned_on = {}, [], 0
        for name, members in self._questions.items():
            own, own_rated, own_test, own_dev = (members[flags[members]] for flags in (asked, rated, test, dev))
            if not len(own):
                continue
            threshold = (
                best_threshold(truth[own_dev], p_yes[own_dev], self._costs) if _can_tune(truth[own_dev]) else None
            )
            tuned_on += len(own_dev) * (threshold is not None)
            if threshold is not None:
                tuned[own_rated] = p_yes[own_rated] >= threshold
            questions[name] = YesNoQuestion(
                items=len(own),
                positives=int(truth[own].sum()),
                f1=f1(truth[own], yes[own]),
                auroc=auroc(truth[own_rated], p_yes[own_rated]),
                auprc=average_precision(truth[own_rated], p_yes[own_rated]),
                threshold=threshold,
                test_f1=f1(truth[own_test], yes[own_test]),
                test_f1_tuned=None if threshold is None else f1(truth[own_test], tuned[own_test]),
            )
            tags = own[self._tagging[own]]
            label_f1s.append(f1(truth[tags], yes[tags]))
        curve = reliability(p_yes[rated], truth[rated], bins)
        return YesNoMetrics(
            items=int(asked.sum()),
            accuracy=float((yes == truth)[asked].mean()),
            f1=f1(truth[asked], yes[asked]),
            auroc=auroc(truth[rated], p_yes[rated]),
            auprc=average_precision(truth[rated], p_yes[rated]),
            ece=calibration_error(curve) if curve else None,
            brier=mean((p_yes[rated] - truth[rated]) ** 2),
            reliability=curve,
            micro_f1=f1(truth[asked & self._tagging], yes[asked & self._tagging]),
            macro_f1=mean_of_defined(label_f1s),
            questions=questions,
            tuning=self._tuning(yes, tuned, tuned_on, test) if tuned_on and test.any() else None,
        )

    def _expected_cost(self, yes: Flags, among: Flags) -> float | None:
        if self._costs is None:
            return None
        return float(np.where(self._truth, self._costs[0] * ~yes, self._costs[1] * yes)[among].mean())

    def _tuning(self, yes: Flags, tuned: Flags, dev_items: int, test: Flags) -> Tuning:
        truth = self._truth
        # Both columns average over the same questions: those with a positive or a yes under either threshold.
        parts = [members[test[members]] for members in self._questions.values()]
        parts = [part for part in parts if (truth[part] | yes[part] | tuned[part]).any()]
        return Tuning(
            dev_items=dev_items,
            expected_cost=self._expected_cost(yes, test),
            expected_cost_tuned=self._expected_cost(tuned, test),
            test_items=int(test.sum()),
            accuracy=float((yes == truth)[test].mean()),
            accuracy_tuned=float((tuned == truth)[test].mean()),
            f1=f1(truth[test], yes[test]),
            f1_tuned=f1(truth[test], tuned[test]),
            macro_f1=mean_of_defined(f1(truth[part], yes[part]) or 0 for part in parts),
            macro_f1_tuned=mean_of_defined(f1(truth[part], tuned[part]) or 0 for part in parts),
        )


def weighted_level(item: Item, answer: Answer) -> float:
    """Levels count from 0. Without probabilities it is the level answered, and NaN if the reply is unusable."""
    if answer.key is None:
        return nan
    probs = answer.probs or {answer.key: 1.0}
    weighted = sum(level * probs.get(option.key, 0) for level, option in enumerate(item.options))
    return round(weighted / sum(probs.values()), 12)


def gold_level_of(item: Item) -> float:
    given = item.extra.get("gold_score")
    try:
        return item.keys.index(item.gold) if given in (None, "") else float(given)
    except (TypeError, ValueError):
        message = f"'gold_score' should be a number, not {given!r}. Correct it."
        raise InputError(Problem(message, item.file, item.line)) from None


class LevelScorer:
    """Scores the reported `score` items."""

    def __init__(self, table: ItemTable) -> None:
        self._scored = table.of_type("score") & (table.gold != NO_KEY)
        self._at = np.flatnonzero(self._scored).tolist()
        self._gold: Floats = np.full(len(table.items), nan)
        self._gold[self._scored] = [gold_level_of(table.items[at]) for at in self._at]

    def score(self, results: Results) -> ScoreMetrics | None:
        table, gold = results.table, self._gold
        asked = results.asked & self._scored
        if not asked.any():
            return None
        level = np.full(len(gold), nan)
        level[self._scored] = [weighted_level(table.items[at], results.answers.row(at)) for at in self._at]
        known = np.flatnonzero(~np.isnan(level) & table.counted)
        families = [known[members] for members in members_by_code(table.family[known])]
        ordered = ((level[table.a] - level[table.b]) * (gold[table.a] - gold[table.b]) > 0)[table.both(asked)]
        return ScoreMetrics(
            items=int((asked & table.counted).sum()),
            pairs=len(ordered),
            spearman=mean_of_defined(spearman(gold[family], level[family]) for family in families),
            mae=mean(np.abs(level - gold)[table.counted]),
            pairs_ordered=mean(ordered),
        )
