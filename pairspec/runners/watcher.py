"""How a caller learns what a run is doing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pairspec.core.errors import PairsError
from pairspec.core.text import dollars
from pairspec.items.answers import Spend


@dataclass(frozen=True)
class Forecast:
    """What one model still has to be asked, over all its variants and repeats."""

    model: str
    stored: int
    remaining: int
    calls: int
    """Fewer than `remaining` where requests are identical or packed."""
    cost_usd: float | None
    """An estimate; None where the price is unknown."""
    request: dict[str, Any] | None = None
    """From `dry_run`: the `url` and `body` of one request."""


class Watcher:
    """Receives a run's progress. This base class prints nothing, and refuses a costly run that has no cap."""

    def planned(self, forecasts: Sequence[Forecast]) -> None:
        pass

    def approve(self, cost_usd: float) -> None:
        """Return to allow the cost, or raise to refuse.

        Called for a costly run with no cap, or one far over estimate.
        """
        raise PairsError(f"This would cost about {dollars(cost_usd)}. To go ahead, give a max_cost.")

    def began(self, model: str, answers: int) -> None:
        pass

    def advanced(self, model: str, answers: int, spend: Spend) -> None:
        pass

    def note(self, message: str) -> None:
        pass

    def ended(self) -> None:
        pass


class Quiet(Watcher):
    """Forwards only approvals and notes, for a command that asks in many small steps under one progress bar."""

    def __init__(self, outer: Watcher) -> None:
        self.outer = outer

    def approve(self, cost_usd: float) -> None:
        self.outer.approve(cost_usd)

    def note(self, message: str) -> None:
        self.outer.note(message)
