"""The table of results: a row for each item and a set of columns for each run. Every metric is read from it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from math import inf, isnan, nan
from statistics import fmean
from typing import TypeVar

import numpy as np

from pairspec.analysis.intervals import Flags, Floats, Ints, totals
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Answer
from pairspec.items.item import Item, QuestionType
from pairspec.items.item_list import Ids, ItemList
from pairspec.items.keys import right_keys

Name = TypeVar("Name", bound=Hashable)
NO_KEY = -1
_NEGLIGIBLE = 0.02
_NEARLY_PLAIN = 2.5


def encode(values: Iterable[Name]) -> tuple[Ints, list[Name]]:
    """A number for each value, and the distinct values in order of appearance."""
    values = list(values)
    codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
    return np.fromiter(map(codes.__getitem__, values), np.int64, len(values)), list(codes)


def defined(value: float) -> float | None:
    return None if isnan(value) else float(value)


def mean(values: Floats | Flags) -> float | None:
    """Of the values that are not NaN."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def mean_of_defined(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None and not isnan(value)]
    return fmean(known) if known else None


def _repeated_originals(items: Sequence[Item], pairs: list[list[int]]) -> Iterator[int]:
    """The extra copies of an original that is in several pairs of one group. The copy with the first id is kept."""
    holders: dict[tuple[str, str], list[tuple[int, int]]] = {}
    for a, b in pairs:
        if (group := items[a].group) is not None:
            holders.setdefault((group, items[a].text), []).append((a, b))
            holders.setdefault((group, items[b].text), []).append((b, a))
    for alike in (alike for alike in holders.values() if len(alike) > 1):
        copies: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for half, partner in alike:
            copies.setdefault((items[half].digest, items[half].gold), []).append((half, partner))
        for same in copies.values():
            if len({items[partner].text for _, partner in same}) > 1:
                yield from sorted((half for half, _ in same), key=lambda at: items[at].id)[1:]


class ItemTable:
    """The reported items. Pair i is items `a[i]` and `b[i]`; the pairs that must agree are `same_a` and `same_b`."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.ids = ItemList.of(items).ids
        self.family, self.families = encode([item.family for item in items])
        self._type, self._types = encode([item.type for item in items])
        self._labels: list[dict[str, int]] = [{} for _ in self.families]
        self.labels: list[tuple[int, str]] = []
        """(family, key) for each answer that is gold or predicted."""
        self.gold = self.label(*encode([item.gold or None for item in items]))
        self.cluster, self.cluster_names = encode([item.cluster for item in items])
        sizes = np.bincount(self.cluster)
        self.clusters, self.largest_cluster = len(sizes), int(sizes.max())
        self.grouped = bool(sizes @ sizes > _NEARLY_PLAIN * len(items))
        """Whether clusters are large enough, on average, to need the more cautious tests."""
        self.also_right = {
            at: right_keys(item) for at, item in enumerate(items) if item.gold and "also_right" in item.extra
        }
        """By row, the right keys of the few items that have several."""
        waiting: dict[str, int] = {}
        halves: list[int] = []
        for at, item in enumerate(items):
            if item.pair_id is not None and (first := waiting.setdefault(item.pair_id, at)) != at:
                halves += first, at
        pairs = np.array(halves, np.int64).reshape(-1, 2)
        agree = np.array([items[at].expect == "same" for at in halves[::2]], bool)
        self.a, self.b = pairs[~agree].T
        self.same_a, self.same_b = pairs[agree].T
        self.unpaired = len(items) - len(halves)
        self.distinct = np.ones(len(items), bool)
        """False for the extra copies of an original, which has one copy for each of its edits."""
        self.distinct[list(_repeated_originals(items, pairs.tolist() if self.largest_cluster > 2 else []))] = False
        self.counted: Flags = self.distinct & (self.gold != NO_KEY)
        """The items that count towards accuracy."""

    def label(self, code: Ints, distinct: Sequence[str | None]) -> Ints:
        """A number for each item's key, which is `distinct[code]`. The same key in two families is two answers."""
        used, index = np.unique(self.family * len(distinct) + code, return_inverse=True)
        numbers = []
        for both in used.tolist():
            family, key = both // len(distinct), distinct[both % len(distinct)]
            if key is not None and key not in self._labels[family]:
                self._labels[family][key] = len(self.labels)
                self.labels.append((family, key))
            numbers.append(NO_KEY if key is None else self._labels[family][key])
        return np.array(numbers, np.int64)[index]

    def of_type(self, type: QuestionType) -> Flags:
        return np.array([name == type for name in self._types])[self._type]

    @cached_property
    def unit(self) -> Ints:
        """A number for each pair of either kind and each unpaired item, in order of appearance."""
        first = np.arange(len(self.ids))
        first[self.b], first[self.same_b] = self.a, self.same_a
        return np.unique(first, return_inverse=True)[1]

    @cached_property
    def chance(self) -> Floats:
        rights = [len(set(self.also_right.get(at, "."))) for at in range(len(self.items))] if self.also_right else 1
        return np.asarray(rights / self.options, float)

    @cached_property
    def options(self) -> Ints:
        """How many each item has."""
        return np.array([len(item.options) for item in self.items], np.int64)

    @cached_property
    def _cluster_ranks(self) -> Ints:
        hashes = np.array([sha256(name.encode()).digest() for name in self.cluster_names])
        return np.argsort(np.argsort(hashes))

    def folds(self, count: int) -> Ints:
        """Each item's fold. Whole clusters are dealt out, in an order that depends on their names alone."""
        return (self._cluster_ranks % count)[self.cluster]

    def by_cluster(self, values: Flags | Ints, among: Flags, *, pairs: bool = False) -> tuple[Floats, Floats]:
        """Each cluster's sum of the values and its size, over the items (or pairs) chosen by `among`."""
        cluster = (self.cluster[self.a] if pairs else self.cluster)[among]
        sizes = np.bincount(cluster).astype(float)
        return totals(cluster, values[among])[sizes > 0], sizes[sizes > 0]

    def both(self, flags: Flags) -> Flags:
        """For each pair, whether both halves are flagged."""
        both: Flags = flags[self.a] & flags[self.b]
        return both


class Results:
    """One run's answers, in the order of the table. A number that is unknown is NaN."""

    def __init__(self, table: ItemTable, answers: Mapping[str, Answer]) -> None:
        self.table = table
        self.answers = AnswerTable.of(answers, table.ids)
        self.asked = self.answers.asked
        self.key = table.label(self.answers.columns["key"], self.answers.texts)
        self.usable: Flags = self.key != NO_KEY
        self.gold = table.gold.copy() if table.also_right else table.gold
        """Where an item has several right answers and the run gave one of them, that one."""
        for at, keys in table.also_right.items():
            if self.usable[at] and table.labels[self.key[at]][1] in keys:
                self.gold[at] = self.key[at]
        self.right: Flags = self.usable & (self.key == self.gold)
        self.scored: Flags = self.asked & table.counted
        self.pair_asked, self.pair_right = table.both(self.asked), table.both(self.right)

    @cached_property
    def replied(self) -> Flags:
        """Whether the call got a reply, usable or not."""
        return self.usable | (self.asked & ~self.answers.holds("status", "failed"))

    @cached_property
    def confidence(self) -> Floats:
        """The probability of the answer given, rounded so that rescaling does not break a tie."""
        answers = self.answers
        # That of a key which is not listed is known only if the others leave nothing.
        unlisted = np.where(answers.sum_of_probs(answers.prob_values) > 1 - _NEGLIGIBLE, 0, nan)
        return np.where(self.usable, answers.probability_of(answers.columns["key"], unlisted).round(12), nan)

    @cached_property
    def p_yes(self) -> Floats:
        return np.where(self.usable, chances_of_yes(self.answers), nan)

    @cached_property
    def rated(self) -> Flags:
        """Scored, and with probabilities."""
        rated: Flags = self.scored & ~np.isnan(self.confidence)
        return rated

    @cached_property
    def brier(self) -> Floats:
        """Infinite where too much of the probability is on options that the answer does not list."""
        table, answers = self.table, self.answers
        gold = np.array([*(answers.code(key) for _, key in table.labels), -1])[table.gold]
        squared_error = _squared_errors(answers, gold, table.options)
        if several := {at: set(keys) for at, keys in table.also_right.items() if answers.columns["probs"][at]}:
            # The right answers of such an item count as one option.
            rows = [Answer(probs=_joined(answers.row(at).probs or {}, keys)) for at, keys in several.items()]
            joined = AnswerTable.from_rows(Ids(table.ids[at] for at in several), rows)
            options = np.array([table.options[at] - len(keys) + 1 for at, keys in several.items()])
            squared_error[list(several)] = _squared_errors(joined, np.full(len(rows), joined.code("")), options)
        # Yes and no are wrong by the same amount, and only one of them counts.
        halved = np.where(self.table.of_type("noul"), 0.5, 1)
        return np.where(self.usable & self.scored, np.maximum(squared_error, 0) * halved, nan)

    @cached_property
    def latency(self) -> Floats:
        timed = self.replied & self.table.distinct & ~self.answers.has("packed")
        return np.where(timed, self.amounts("latency_ms"), nan)

    @cached_property
    def cost(self) -> Floats:
        """A call that got no reply costs 0, unless a cost was recorded for it."""
        cost = self.amounts("cost_usd")
        return np.where(self.replied, cost, np.nan_to_num(cost))

    @cached_property
    def price(self) -> Floats:
        """The expected cost of asking each item. An item whose call failed gets the mean cost of the others."""
        replies = self.replied & self.table.distinct
        usual = self.cost[self.table.distinct].sum() / replies.sum() if replies.any() else nan
        extra = self.cost[self.table.distinct & ~self.replied].sum() / max(replies.sum(), 1)
        return np.where(self.replied, self.cost + extra, usual)

    @cached_property
    def held(self) -> Flags:
        """For each pair that must agree, whether it does. An unusable reply agrees with nothing."""
        held: Flags = self.usable[self.table.same_a] & (self.key[self.table.same_a] == self.key[self.table.same_b])
        return held

    @cached_property
    def same_asked(self) -> Flags:
        asked: Flags = self.asked[self.table.same_a] & self.asked[self.table.same_b]
        return asked

    def amounts(self, name: str) -> Floats:
        return self.answers.columns[name]


def chances_of_yes(answers: AnswerTable) -> Floats:
    """Rounded, so that rescaling does not break a tie."""
    return answers.probability_of(np.full(len(answers.ids), answers.code("yes")), 0).round(12)


def _joined(probs: Mapping[str, float], keys: set[str]) -> dict[str, float]:
    return {key: p for key, p in probs.items() if key not in keys} | {"": sum(probs.get(key, 0) for key in keys)}


def _squared_errors(answers: AnswerTable, gold: Ints, options: Ints) -> Floats:
    """The options that an answer does not list share what is missing from 1."""
    unlisted = options - answers.columns["probs"]
    rest = 1 - answers.sum_of_probs(answers.prob_values)
    each = np.where((unlisted != 0) & (rest > 1e-9), rest / np.maximum(unlisted, 1), 0)
    squares = answers.sum_of_probs(answers.prob_values**2) + unlisted * each**2
    errors = squares - 2 * answers.probability_of(gold, each) + 1
    return np.where(answers.has("probs") & (unlisted > 1) & (rest > _NEGLIGIBLE), inf, errors)
