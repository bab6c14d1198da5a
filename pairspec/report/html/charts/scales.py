"""Where a value lies along an axis, and which values get a tick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

_ROUNDING = 1e-9


def percent_label(share: float) -> str:
    return f"{100 * share:.10g}%"


@dataclass(frozen=True, slots=True)
class Scale:
    """Maps the values from `low` to `high` onto the coordinates from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float
    ticks: Sequence[float]
    label: Callable[[float], str] = percent_label
    log: bool = False

    def __call__(self, value: float) -> float:
        low, high = self.low, self.high
        if self.log:
            # Zero has no logarithm, so it is drawn at the start of the axis.
            low, high, value = log10(low), log10(high), log10(value or low)
        return round(self.start + (value - low) / (high - low) * (self.end - self.start), 2)


def round_step(span: float, most: int, multiples: Sequence[float] = (1, 2, 2.5, 5, 10)) -> float:
    """The smallest round step that covers `span` in at most `most` steps."""
    power = 10.0 ** floor(log10(span / most))
    return next(multiple * power for multiple in multiples if multiple * power * most >= span * (1 - _ROUNDING))


def linear_ticks(low: float, high: float, step: float) -> list[float]:
    return [at * step for at in range(ceil(low / step - _ROUNDING), floor(high / step + _ROUNDING) + 1)]


def percent_scale(low: float, high: float, start: float, end: float, most_steps: int) -> Scale:
    return Scale(low, high, start, end, linear_ticks(low, high, round_step(high - low, most_steps, (1, 2, 5, 10))))


def log_ticks(low: float, high: float) -> list[float]:
    """The powers of ten, and three times each of them if there would be fewer than three ticks."""
    powers = [10.0**power for power in range(floor(log10(low)), floor(log10(high)) + 1)]
    ticks = [power for power in powers if power >= low]
    if len(ticks) < 3:
        ticks = [tick for power in powers for tick in (power, 3 * power) if low <= tick <= high]
    return ticks
