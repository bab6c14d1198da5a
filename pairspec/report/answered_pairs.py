"""Pairs with one run's answers, as the sections on gates and on disagreeing pairs list them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pairspec.analysis.evaluation import Evaluation
from pairspec.core.text import count, shorten
from pairspec.items.answers import Run
from pairspec.items.edit import edit_between
from pairspec.items.item import Item, halves_by_pair
from pairspec.report.document import Block
from pairspec.report.examples import LISTED_PAIRS, example_rows, example_table, outcome


class AnsweredPair(NamedTuple):
    """A pair, or an unpaired item, with the run that answered it."""

    halves: Sequence[Item]
    run: Run

    @property
    def id(self) -> str:
        return self.halves[0].pair_id or self.halves[0].id

    @property
    def edit(self) -> str:
        first, last = self.halves[0], self.halves[-1]
        return shorten(first.text, 200) if first is last else edit_between(first.state, last.state).marked

    @property
    def outcome(self) -> str:
        answers = ". ".join(f"{half.id}: {outcome(half, [self.run])}" for half in self.halves)
        return answers + ("." if self.halves[0].gold else ". They must agree.")


def answered_pairs(report: Evaluation, run: str, ids: Sequence[str]) -> list[AnsweredPair]:
    """The pairs that these items belong to, each listed once."""
    items = {item.id: item for scoring in (report.scoring, report.found) if scoring for item in scoring.items}
    paired = halves_by_pair(items.values())
    found = (AnsweredPair(paired.get(items[id].pair_id or "") or [items[id]], report[run].run) for id in ids)
    # An unpaired item may have the same id as a pair.
    return list({(pair.halves[0].pair_id is None, pair.id): pair for pair in found}.values())


def how_many(listed: Sequence[AnsweredPair]) -> str:
    """Such as `3 pairs`, or `2 pairs and 1 item` when some are unpaired."""
    pairs = sum(len(pair.halves) == 2 for pair in listed)
    return " and ".join(count(size, noun) for size, noun in ((pairs, "pair"), (len(listed) - pairs, "item")) if size)


def pairs_table(listed: Sequence[AnsweredPair], most: int) -> list[Block]:
    rows = [row for pair in listed[:most] for row in example_rows(pair.halves, [pair.run])]
    rest = "--full lists more" if most < LISTED_PAIRS else "the JSON names them all"
    return example_table(rows, f"These are {most} of {len(listed):,}; {rest}." * (len(listed) > most))


def pair_lines(listed: Sequence[AnsweredPair], most: int) -> Iterator[str]:
    for pair in listed[:most]:
        yield from (f"  {pair.id}: {pair.edit}", f"    {pair.outcome}")
    if len(listed) > most:
        yield f"  ... and {len(listed) - most:,} more"
