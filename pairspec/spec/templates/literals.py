"""Finds conditions that have the same result for every value. Inside an `or`, one would silently mislabel pairs."""

from datetime import date, datetime, timedelta
from typing import Any

from pairspec.core.text import listing, shorten
from pairspec.spec.templates.values import NUMBERS, Domain, to_text

_SAME_MEANING = {"yes": "true", "y": "true", "on": "true", "no": "false", "n": "false", "off": "false"}


class ConditionCheck:
    """Checks conditions against the values of one fact or fill value. Each method returns a warning or None."""

    def __init__(self, name: str, domain: Domain) -> None:
        self._name, self._domain = name, domain
        self._by_meaning: dict[str, list[Any]] = {}
        for value in domain.values:
            self._by_meaning.setdefault(_meaning(value), []).append(value)
        self._always_true = not domain.ordered and len(domain.values) > 1 and all(domain.values)
        self._listed = listing(map(_spelt, domain.values), 6)

    def equals(self, literal: Any) -> str | None:
        """Checks `name == literal`. Raises ValueError if the literal has the wrong type or misspells a value."""
        never = f"'{self._name}' never equals {_spelt(literal)}."
        if self._domain.ordered:
            if isinstance(self._domain.at(0), datetime | timedelta):
                raise ValueError(f"{never} Compare a part of it, such as `.hour` of a time or `.hours` of a duration.")
            is_date = isinstance(self._domain.at(0), date)
            if isinstance(literal, date if is_date else NUMBERS):
                return None
            raise ValueError(
                f"{never} Write {'the date as YYYY-MM-DD, in' if is_date else 'a number, without'} quotes."
            )
        alike = self._by_meaning.get(_meaning(literal), [])
        if literal in alike or not self._by_meaning:  # There are no values to check against if they were invalid.
            return None
        if alike:
            raise ValueError(f"{never} Write {_spelt(alike[0])}, as among its values.")
        return f"{never} Check it against the values: {self._listed}."

    def alone(self) -> str | None:
        """Checks the name when it is used as a condition by itself."""
        remedy = "Compare it with `==`, or use true and false."
        return f"'{self._name}' counts as true for all of {self._listed}. {remedy}" if self._always_true else None


def _meaning(value: Any) -> str:
    text = to_text(value).strip().casefold()
    return _SAME_MEANING.get(text, text)


def _spelt(value: Any) -> str:
    return repr(shorten(str(value), 30)) if isinstance(value, str | date) else shorten(to_text(value), 30)
