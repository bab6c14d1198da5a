"""How numbers are written, in every format. All ASCII, so that any terminal shows them."""

from collections.abc import Sequence

from pairspec.analysis.intervals import Interval
from pairspec.core.text import count, dollars
from pairspec.items.answers import Spend

UNDEFINED = "-"


def _hundredths(share: float) -> str:
    text = f"{100 * share:.1f}"
    # A run with a few mistakes must not be rounded up to 100%.
    return "99.9" if text == "100.0" and share < 1 - 1e-12 else text


def percent(share: float | None) -> str:
    if share is None:
        return UNDEFINED
    return "<0.1%" if 1e-12 < share < 0.0005 else f"{_hundredths(share)}%"


def setting(share: float) -> str:
    """A share that the user chose, without rounding: `80%` or `2.5%`."""
    return f"{100 * share:g}%"


def interval(bounds: Interval | None) -> str:
    return UNDEFINED if bounds is None else f"{_hundredths(bounds[0])}-{_hundredths(bounds[1])}"


def change(difference: float | None) -> str:
    """A difference of shares, in signed percentage points."""
    if difference is None:
        return UNDEFINED
    return f"{100 * difference:+.1f}" if difference else "0.0"


def change_interval(bounds: Interval | None) -> str:
    return UNDEFINED if bounds is None else f"{change(bounds[0])} to {change(bounds[1])}"


def points(difference: float) -> str:
    size = 100 * abs(difference)
    text = f"{size:.1f}".removesuffix(".0") if size >= 0.1 else f"{size:.1g}"
    return f"{text} {'point' if text == '1' else 'points'}"


def decimal(value: float | None, places: int = 3) -> str:
    return UNDEFINED if value is None else f"{value:.{places}f}"


def amount(usd: float | None) -> str:
    return UNDEFINED if usd is None else dollars(usd)


def whole(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:,.0f}"


def p_value(p: float | None) -> str:
    if p is None:
        return UNDEFINED
    return "<1e-300" if p < 1e-300 else f"{p:.3g}" if p < 0.001 else f"{p:.3f}"


def p_clause(p: float | None) -> str:
    text = p_value(p)
    return f"p{text}" if text.startswith("<") else f"p={text}"


def milliseconds(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    return f"{value:,.0f} ms" if value >= 10 else f"{value:.1f} ms" if value >= 0.1 else "<0.1 ms"


def per_million(usd: float | None) -> str:
    return dollars(None if usd is None else usd * 1e6)


def joined(names: Sequence[str], most: int = 4) -> str:
    """`a, b and c`, or `a, b, c and 5 others`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def spend(spent: Spend, brief: bool = False) -> str:
    """`brief` is for a table cell, where `+` marks a total that leaves out calls of unknown price."""
    if brief:
        return (
            "unknown" if spent.unpriced_calls == spent.calls else dollars(spent.usd) + "+" * bool(spent.unpriced_calls)
        )
    calls = count(spent.calls, "call")
    if not spent.unpriced_calls:
        return f"{dollars(spent.usd)} on {calls}"
    if spent.unpriced_calls == spent.calls:
        return f"an unknown amount on {calls}"
    return f"at least {dollars(spent.usd)} on {calls}, {spent.unpriced_calls:,} of them at an unknown price"
