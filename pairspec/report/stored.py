"""What `pairs runs` shows."""

from dataclasses import asdict
from typing import Any

from pairspec.core.text import count, minute
from pairspec.items.answers import RunEntry, Spend
from pairspec.report import numbers as write
from pairspec.report.document import Block, Note, Section, table
from pairspec.report.result import Result

_SCORES_NOTE = (
    "Size is the number of items. Pairs and Items are a run's scores in its last `pairs run`. Times are in UTC."
)


def _cells(run: RunEntry) -> list[str]:
    spent = write.spend(run.spend, brief=True) if run.spend.calls else ""
    size = write.whole(run.items) + "*" * (run.complete is False)
    return [size, write.percent(run.pair_accuracy), write.percent(run.accuracy), spent]


def _versions(run: RunEntry) -> str:
    return ", ".join(filter(None, [run.version, *run.served]))


def _note(runs: list[RunEntry]) -> Note:
    return Note(_SCORES_NOTE + " * marks an incomplete run." * any(run.complete is False for run in runs))


def history_blocks(runs: list[RunEntry]) -> list[Block]:
    rows = [[run.name, minute(run.started_at), *_cells(run), _change(run)] for run in runs]
    return [table(["Run", "Started", "Size", "Pairs", "Items", "Spent", "Notes"], rows, (0, 6)), _note(runs)]


class _Entries(Result):
    def __init__(self, runs: list[RunEntry]) -> None:
        self.runs, self.warnings = runs, []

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
                *_cells(run),
                _versions(run),
            ]
            for run in self.runs
        ]
        columns = ["Run", "Last answer", "Size", "Pairs", "Items", "Spent", "Version"]
        listed = [Section("runs", "", [table(columns, rows, (0, 6)), _note(self.runs)])] if rows else []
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
        self.verdict = f"{name} has {count(len(runs), 'run')}{', oldest first' * (len(runs) > 1)}."

    def sections(self, full: bool = True) -> list[Section]:
        return [Section("verdict", "", [self.verdict]), Section("runs", "", history_blocks(self.runs))]

    def _content(self, full: bool) -> dict[str, Any]:
        return {"name": self.name, "runs": self.runs}


def _change(run: RunEntry) -> str:
    answers = [f"{run.answers_changed:,} of {count(run.shared_items, 'answer')}"] if run.shared_items else []
    changed = "; ".join([*run.changed, *answers])
    return " ".join(filter(None, [_versions(run) and f"{_versions(run)}.", changed and f"Changed: {changed}."]))
