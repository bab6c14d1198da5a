"""Pairs that a run got wrong, with the edit and what each run answered."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pairspec.analysis.results import ItemTable, Results
from pairspec.items.answers import Answer
from pairspec.items.edit import Edit, edit_between
from pairspec.items.item import Pair


@dataclass(slots=True)
class FailedPair:
    pair: Pair
    answers: dict[str, tuple[Answer | None, Answer | None]]
    """Each run's answers to halves a and b. An answer is None if the half was never asked."""
    failed_by: list[str]

    @property
    def kind(self) -> str | None:
        return self.pair.a.edit or self.pair.b.edit

    @property
    def edit(self) -> Edit:
        """Computed on demand, since most failed pairs are never shown."""
        return edit_between(self.pair.a.state, self.pair.b.state)

    @property
    def marked_edit(self) -> str:
        return self.edit.marked

    def to_dict(self) -> dict[str, Any]:
        return {
            "pair_id": self.pair.id,
            "family": self.pair.a.family,
            "kind": self.kind,
            "edit": self.marked_edit,
            "failed_by": self.failed_by,
            "halves": [
                {
                    "id": item.id,
                    "gold": item.gold,
                    "answers": {
                        run: {"status": answer.status, "key": answer.key, "probability": probability(answer)}
                        for run, halves in self.answers.items()
                        if (answer := halves[half])
                    },
                }
                for half, item in enumerate(self.pair)
            ],
        }


def probability(answer: Answer) -> float | None:
    """The probability of the answer given."""
    return answer.probs.get(answer.key) if answer.probs and answer.key else None


def failed_pairs(
    table: ItemTable, results: Mapping[str, Results], judged: Sequence[str], chosen: Sequence[int]
) -> Iterator[FailedPair]:
    """The pairs at the positions `chosen`, with every run's answers. Only runs in `judged` appear in `failed_by`."""
    failed = {name: (results[name].pair_asked & ~results[name].pair_right)[chosen] for name in judged}
    for at, (a, b) in enumerate(zip(table.a[chosen].tolist(), table.b[chosen].tolist(), strict=True)):
        answers = {
            name: (run.answers.row(a) if run.asked[a] else None, run.answers.row(b) if run.asked[b] else None)
            for name, run in results.items()
        }
        yield FailedPair(Pair(table.items[a], table.items[b]), answers, [name for name in judged if failed[name][at]])
