"""How many pairs a test needs, from assumptions or from a pilot."""

from dataclasses import asdict, dataclass
from math import ceil
from typing import Any

import numpy as np

from pairspec.analysis.comparisons import cluster_gains
from pairspec.analysis.intervals import effective_sizes
from pairspec.analysis.power import (
    USUAL_DISAGREEMENT,
    Spread,
    assumed_spread,
    cases_for_width,
    items_to_detect,
    observed_spread,
    shows_spread,
)
from pairspec.core.errors import PairsError
from pairspec.core.text import count
from pairspec.report import numbers as write
from pairspec.report.document import Block, Note, Section, table
from pairspec.report.model import Report
from pairspec.report.result import Result

DEFAULT_GAP, DEFAULT_WIDTH = 0.05, 0.05
_FEWEST_MISSES = 5
_USUAL = (0.01, 0.02, 0.05, 0.1)


@dataclass(slots=True)
class Assumptions:
    accuracy: float
    disagreement: float | None
    """The share of items on which exactly one of two runs is right. None means 10%, or the gap if that is larger."""
    correlation: float
    """The correlation between getting one half of a pair right and getting the other right."""

    def spread(self, gap: float) -> Spread | None:
        disagreement = max(USUAL_DISAGREEMENT, gap) if self.disagreement is None else self.disagreement
        return assumed_spread(gap, disagreement, self.correlation) if gap <= disagreement else None

    def items_for_width(self, width: float) -> int:
        return ceil(cases_for_width(self.accuracy, width) * (1 + self.correlation))

    def __str__(self) -> str:
        if self.disagreement is None:
            disagreement = f"{write.setting(USUAL_DISAGREEMENT)} of items (or the gap, if that is larger)"
        else:
            disagreement = f"{write.setting(self.disagreement)} of items"
        return (
            f"Assumed: accuracy is {write.setting(self.accuracy)}; exactly one of two runs is right on {disagreement}; "
            f"the halves of a pair correlate at {self.correlation:g}; and pairs are not grouped. To measure these "
            "instead, give a pilot run with -m or --answers."
        )


@dataclass(slots=True)
class Pilot:
    """Results to plan from: one run, or two runs on the items that both answered."""

    report: Report

    def spread(self, gap: float) -> Spread | None:
        results = list(self.report.results.values())
        return observed_spread(*cluster_gains(*results), gap, self.report.table.grouped) if len(results) == 2 else None

    def items_for_width(self, width: float) -> int:
        needed: list[int] = []
        for results in self.report.results.values():
            hits, sizes = results.table.by_cluster(results.right, results.scored)
            share, worth, _ = effective_sizes(hits, sizes, np.zeros(len(hits), np.int64), 1)
            # A share near 0 or 1 understates the variance, so add two successes and two failures (Agresti-Coull).
            few = min(hits.sum(), (sizes - hits).sum()) < _FEWEST_MISSES
            share = (share * worth + 2) / (worth + 4) if few else share
            needed.append(ceil(cases_for_width(share[0], width) * sizes.sum() / worth[0]))
        return max(needed)

    def __str__(self) -> str:
        runs = " and ".join(f"{run.name} ({write.percent(run.accuracy)})" for run in self.report.runs)
        grouped = " New pairs must come in new groups like the pilot's." * (self.report.table.largest_cluster > 2)
        results = list(self.report.results.values())
        if len(results) == 2 and not shows_spread(cluster_gains(*results)[0]):
            usual = write.setting(USUAL_DISAGREEMENT)
            grouped += f" The runs differ too seldom to estimate the variance, so a disagreement of {usual} is assumed."
        return f"From a pilot of {runs} on {count(self.report.items, 'item')}.{grouped}"


@dataclass(slots=True, kw_only=True)
class Need:
    """The test size needed to detect one gap, or to reach one interval width."""

    gap: float | None = None
    width: float | None = None
    items: int
    pairs: int | None


class Plan(Result):
    """`pairs` (or `items`, for an unpaired pilot) is the size that meets every goal given."""

    title = "Test size"

    def __init__(self, basis: Assumptions | Pilot, *, gap: float | None, width: float | None, power: float) -> None:
        self._basis, self.power = basis, power
        self._pilot = basis.report if isinstance(basis, Pilot) else None
        self.warnings = self._pilot.warnings if self._pilot else []
        self._paired = self._pilot is None or self._pilot.pairs > 0
        if gap is None and width is None:
            if self._pilot is None:
                gap = DEFAULT_GAP
            elif self._pilot.comparisons:
                gap = abs(self._pilot.comparisons[0].accuracy_difference or 0) or DEFAULT_GAP
            else:
                width = DEFAULT_WIDTH
        self.gap, self.width = gap, width
        self.needs = [
            self._need(items_to_detect(each, spread, power), gap=each)
            for each in sorted({*_USUAL, gap or DEFAULT_GAP})
            if (spread := basis.spread(each))
        ]
        self.needs += [
            self._need(basis.items_for_width(each), width=each) for each in sorted({*_USUAL, width or DEFAULT_WIDTH})
        ]
        goals = [need for need in self.needs if (gap and need.gap == gap) or (width and need.width == width)]
        if gap and not any(need.gap for need in goals):
            raise PairsError(
                "A gap is between two runs, and the pilot has only one. Name a second run, or ask for a width."
                if self._pilot
                else "The gap cannot be larger than the disagreement. Raise the disagreement or lower the gap."
            )
        largest = max(goals, key=lambda need: need.items)
        self.items, self.pairs = largest.items, largest.pairs
        self.verdict = " ".join([*map(self._sentence, goals), *self._against_pilot()])

    def _need(self, items: int, **goal: float) -> Need:
        pairs = ceil(items / 2) if self._paired else None
        return Need(items=2 * pairs if pairs else items, pairs=pairs, **goal)

    def _amount(self, items: int, more: str = "") -> str:
        return count(ceil(items / 2), f"{more}pair") if self._paired else count(items, f"{more}item")

    def _sentence(self, need: Need) -> str:
        amount = self._amount(need.items)
        if need.gap:
            gap = write.points(need.gap)
            return f"It takes {amount} to detect a gap in accuracy of {gap}, {write.setting(self.power)} of the time."
        return f"It takes {amount} for a 95% interval of accuracy that is {write.points(need.width or 0)} wide."

    def _against_pilot(self) -> list[str]:
        if self._pilot is None:
            return []
        short = self.items - self._pilot.items
        return [f"That is {self._amount(short, 'more ')} than the pilot has." if short > 0 else "The pilot has enough."]

    def sections(self, full: bool = True) -> list[Section]:
        def sizes(goal: str, heading: str) -> list[Block]:
            rows = [
                [write.points(getattr(need, goal)), write.whole(need.pairs), write.whole(need.items)]
                for need in self.needs
                if getattr(need, goal)
            ]
            return [table([heading, "Pairs", "Items"], rows, ())] if rows else []

        sections = [
            Section("verdict", "", [self.verdict, Note(str(self._basis))]),
            Section("notes", "Notes", [*self.incomplete, *self._pilot.notes] if self._pilot else []),
            Section(
                "gaps", f"To tell two runs apart {write.setting(self.power)} of the time", sizes("gap", "True gap")
            ),
            Section("widths", "To narrow the 95% interval", sizes("width", "Full width")),
        ]
        return [section for section in sections if section.blocks]

    @property
    def incomplete(self) -> list[str]:
        return self._pilot.incomplete if self._pilot else []

    def rows(self) -> list[dict[str, Any]]:
        """One flat record for each gap and each width."""
        return list(map(asdict, self.needs))

    def _content(self, full: bool) -> dict[str, Any]:
        pilot = self._pilot
        return {
            "verdict": self.verdict,
            "pairs": self.pairs,
            "items": self.items,
            "gap": self.gap,
            "width": self.width,
            "power": self.power,
            "assumptions": None if pilot else self._basis,
            "pilot": pilot and {"runs": list(pilot.results), "items": pilot.items, "pairs": pilot.pairs},
            "needs": self.needs,
            "notes": [*self.incomplete, *pilot.notes] if pilot else [],
        }
