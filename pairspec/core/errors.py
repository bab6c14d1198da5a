"""The errors that users see, without a traceback."""

from collections.abc import Iterable
from dataclasses import dataclass

SHOWN_PROBLEMS = 30
MAX_PROBLEMS = 10_000


class PairsError(Exception):
    """An error that the user can fix. The message ends with what to do next."""


class RunCutShort(PairsError):
    """A run started but could not continue."""


@dataclass(frozen=True, slots=True)
class Problem:
    """One error at one place in a file. `rule` names the lint rule that reports it."""

    message: str
    file: str
    line: int | None = None
    pair_id: str | None = None
    rule: str = "schema"

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.message}"


class InputError(PairsError):
    """All the problems found in the input, reported together."""

    def __init__(self, problems: Problem | Iterable[Problem]) -> None:
        self.problems = [problems] if isinstance(problems, Problem) else list(problems)
        lines = [str(problem) for problem in self.problems[:SHOWN_PROBLEMS]]
        if len(self.problems) > SHOWN_PROBLEMS:
            lines.append(f"... and {len(self.problems) - SHOWN_PROBLEMS} more")
        super().__init__("\n".join(lines))


def collect(problems: list[Problem], problem: Problem) -> None:
    """Add the problem to the list. Raises InputError once there are too many for reading on to be useful."""
    problems.append(problem)
    if len(problems) >= MAX_PROBLEMS:
        stop = Problem(f"reading stopped after {MAX_PROBLEMS:,} faults. Correct these first.", problem.file)
        found = [*problems, stop]
        problems.clear()
        raise InputError(found)
