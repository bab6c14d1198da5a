"""What a run says on standard error while it works."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from pairspec.cli.output import warn
from pairspec.core.errors import PairsError
from pairspec.core.text import count, dollars, printable
from pairspec.items.answers import Spend
from pairspec.runners.watcher import Forecast, Watcher

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


def describe(forecast: Forecast) -> str:
    line = f"{forecast.model}: {count(forecast.stored, 'answer')} stored, {forecast.remaining:,} to ask"
    if not forecast.calls:
        return line + "."
    cost = {None: "price unknown", 0: "free"}.get(forecast.cost_usd, f"about {dollars(forecast.cost_usd)}")  # type: ignore[arg-type]
    return f"{line} in {count(forecast.calls, 'call')}, {cost}."


class TerminalWatcher(Watcher):
    def __init__(self, yes: bool = False) -> None:
        self._yes = yes
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def planned(self, forecasts: Sequence[Forecast]) -> None:
        for forecast in forecasts:
            warn(describe(forecast))

    def approve(self, cost_usd: float) -> None:
        question = f"This will cost about {dollars(cost_usd)}."
        if self._yes:
            return
        if not sys.stdin.isatty():
            raise PairsError(f"{question} To go ahead, add --yes or set --max-cost.")
        if self._bars:
            self._bars.stop()
        if not click.confirm(f"{question} Go ahead?", err=True):
            raise PairsError("Nothing was asked. To spend less, try --limit or --max-cost.")
        if self._bars:
            self._bars.start()

    def began(self, model: str, answers: int) -> None:
        if not sys.stderr.isatty():
            return
        if self._bars is None:
            self._bars = _progress_bars()
            self._bars.start()
        self._tasks[model] = self._bars.add_task(printable(model), total=answers, rate="", spent="")

    def advanced(self, model: str, answers: int, spend: Spend) -> None:
        if self._bars is None:
            return
        task = next(task for task in self._bars.tasks if task.id == self._tasks[model])
        rate = (task.completed + answers) / (task.elapsed or 1)
        self._bars.update(task.id, advance=answers, rate=f"{rate:,.{0 if rate >= 10 else 1}f}/s")
        if spend.calls:
            unknown = " + unknown" if spend.unpriced_calls else ""
            self._bars.update(self._bars.task_ids[-1], spent=f"{dollars(spend.usd)}{unknown} spent")

    def note(self, message: str) -> None:
        if self._bars:
            with suppress(OSError):  # The terminal may have been closed.
                self._bars.console.print(printable(message), markup=False, highlight=False, emoji=False)
        else:
            warn(message)

    def ended(self) -> None:
        if self._bars:
            with suppress(OSError):
                self._bars.stop()
        self._bars = None


def _progress_bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
    from rich.table import Column

    return Progress(
        TextColumn("{task.description}", markup=False, table_column=Column(max_width=24, no_wrap=True)),
        BarColumn(bar_width=None),
        MofNCompleteColumn(),
        TextColumn("{task.fields[rate]}"),
        TimeRemainingColumn(compact=True),
        TextColumn("left  {task.fields[spent]}"),
        console=Console(stderr=True),
        refresh_per_second=5,
        redirect_stdout=False,
        transient=True,
    )
