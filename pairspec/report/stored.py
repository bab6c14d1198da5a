"""What `pairs runs` shows."""

from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

from pairspec.core.text import count, minute
from pairspec.items.answers import Spend
from pairspec.report import numbers as write
from pairspec.report.document import Note, Section, table
from pairspec.report.result import Result

_SCORES_NOTE = "Size is in items. Scores are from the run's last command. Times are in UTC."


@dataclass(kw_only=True)
class RunEntry:
    SCORES: ClassVar = ("items", "pairs", "accuracy", "pair_accuracy", "complete")

    name: str
    model: str
    variant: str
    version: str | None
    """What its settings declare, or its files give."""
    served: list[str]
    started_at: str | None
    last_answer_at: str | None
    items: int | None = None
    pairs: int | None = None
    accuracy: float | None = None
    pair_accuracy: float | None = None
    complete: bool | None = None
    spend: Spend
    earlier: int = 0
    """How many runs had this name before it."""
    changed: list[str] = field(default_factory=list)
    """In a history: what differs from the run before."""
    shared_items: int | None = None
    answers_changed: int | None = None

    def cells(self) -> list[str]:
        spent = write.spend(self.spend, brief=True) if self.spend.calls else ""
        size = write.whole(self.items) + "*" * (self.complete is False)
        return [size, write.percent(self.pair_accuracy), write.percent(self.accuracy), spent]

    @property
    def versions(self) -> str:
        return ", ".join(filter(None, [self.version, *self.served]))


class _Entries(Result):
    def __init__(self, runs: list[RunEntry]) -> None:
        self.runs, self.warnings = runs, []

    def _note(self) -> Note:
        return Note(_SCORES_NOTE + " * is incomplete." * any(run.complete is False for run in self.runs))

    def rows(self) -> list[dict[str, Any]]:
        """One flat record for each run."""
        return [asdict(run) | {"spend": run.spend.usd} for run in self.runs]


class RunList(_Entries):
    title = "Stored runs"

    def __init__(self, runs: list[RunEntry], total_spend: Spend) -> None:
        super().__init__(runs)
        self.total_spend = total_spend
        spent = f" In all, it records {write.spend(total_spend)}." if total_spend.calls else ""
        self.verdict = f"The store holds {count(len(runs), 'run')}.{spent}" + " Make one with `pairs run`." * (not runs)

    def sections(self, full: bool = True) -> list[Section]:
        rows = [
            [
                run.name + f" (+{run.earlier})" * bool(run.earlier),
                (run.last_answer_at or "")[:10],
                *run.cells(),
                run.versions,
            ]
            for run in self.runs
        ]
        columns = ["Run", "Last answer", "Size", "Pairs", "Items", "Spent", "Version"]
        listed = [Section("runs", "", [table(columns, rows, (0, 6)), self._note()])] if rows else []
        if any(run.earlier for run in self.runs):
            listed[0].blocks.append(Note("(+N) counts the earlier runs of a name; see `pairs runs history RUN`."))
        return [Section("verdict", "", [self.verdict]), *listed]

    def _content(self, full: bool) -> dict[str, Any]:
        return {"runs": self.runs, "total_spend": self.total_spend}


class RunHistory(_Entries):
    """`runs` are oldest first."""

    title = "History of a run"

    def __init__(self, name: str, runs: list[RunEntry]) -> None:
        super().__init__(runs)
        self.name = name
        self.verdict = f"{name} has {count(len(runs), 'run')}, oldest first."

    def sections(self, full: bool = True) -> list[Section]:
        rows = [[run.name, minute(run.started_at), *run.cells(), _change(run)] for run in self.runs]
        columns = ["Run", "Started", "Size", "Pairs", "Items", "Spent", "Notes"]
        return [
            Section("verdict", "", [self.verdict]),
            Section("runs", "", [table(columns, rows, (0, 6)), self._note()]),
        ]

    def _content(self, full: bool) -> dict[str, Any]:
        return {"name": self.name, "runs": self.runs}


def _change(run: RunEntry) -> str:
    answers = [f"{run.answers_changed:,} of {count(run.shared_items, 'answer')}"] if run.shared_items else []
    changed = "; ".join([*run.changed, *answers])
    return " ".join(filter(None, [run.versions and f"{run.versions}.", changed and f"Changed: {changed}."]))
