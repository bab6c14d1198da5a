"""The fields that a kind of file holds, recognised however their names are typed."""

import re
from collections.abc import Container, Iterable
from typing import Any

from pairspec.core.text import listing, shorten

Row = tuple[int | None, dict[str, Any]]
"""A line number, and the fields that start there."""

_SEPARATORS = re.compile(r"[\s_-]+")
_REMEMBERED_HEADERS = 1000


def _squashed(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold()


class Columns:
    """`Pair ID`, `pair-id` and `pairId` all mean `pair_id`. Unknown names keep their spelling."""

    def __init__(
        self,
        *,
        required: Iterable[str] = (),
        expected: Iterable[str] = (),
        optional: Iterable[str] = (),
        texts: Iterable[str] = (),
        numbers: Iterable[str] = (),
        remedy: str = "",
    ) -> None:
        self.remedy = remedy
        """What to do about a table that lacks a required column."""
        self.required = tuple(required)
        self.expected = frozenset([*self.required, *expected])
        """Columns that are parsed like required ones, though only those in `required` must be present."""
        self.texts = frozenset(texts)
        """Columns that are always read as text, even where a cell looks like a number."""
        self.numbers = frozenset(numbers)
        """Columns in which a table may use a decimal comma."""
        self.known = frozenset([*self.expected, *optional, *self.texts, *self.numbers])
        self._by_squashed = {_squashed(name): name for name in sorted(self.known)}
        self._clean: set[tuple[str, ...]] = set()
        self._renamed: dict[tuple[str, ...], list[str]] = {}

    def name(self, typed: str) -> str:
        return typed if typed in self.known else self._by_squashed.get(_squashed(typed), typed.strip())

    def names(self, typed: Iterable[str]) -> list[str]:
        """Raises ValueError where two names mean one field."""
        first: dict[str, str] = {}
        for spelling in typed:
            name = self.name(spelling)
            if name in first:
                how = "" if spelling == first[name] else f", as '{first[name]}' and '{spelling}'"
                raise ValueError(f"'{name}' is given twice{how}. Rename or remove one.")
            first[name] = spelling
        return list(first)

    def missing(self, found: Container[str]) -> list[str]:
        # Pairs that must agree need no label.
        return [name for name in self.required if name not in found and not (name == "gold" and "expect" in found)]

    def explain_missing(self, missing: Iterable[str], found: Iterable[str]) -> str:
        wanted = " or ".join(f"'{name}'" for name in missing)
        return f"there is no column {wanted} among: {listing(shorten(name, 30) for name in found)}. {self.remedy}"

    def rename(self, row: dict[str, Any]) -> dict[str, Any]:
        """The row with its fields under their canonical names. The same object if it has them already."""
        typed = tuple(row)
        if typed in self._clean:
            return row
        names = self._renamed.get(typed) or self.names(typed)
        if len(self._clean) + len(self._renamed) < _REMEMBERED_HEADERS:
            if tuple(names) == typed:
                self._clean.add(typed)
            else:
                self._renamed[typed] = names
        return dict(zip(names, row.values(), strict=True))


ITEM_COLUMNS = Columns(
    required=("id", "state", "question", "gold"),
    optional=(
        "family",
        "options",
        "split",
        "expect",
        "ordered",
        "label",
        "signed_off",
        "also_right",
        "must_pass",
        "found_against",
    ),
    texts=("id", "pair_id", "category", "type", "question", "gold", "difficulty", "edit", "group"),
    numbers=("gold_score",),
    remedy="Rename the columns, or say what they hold, as in:",
)
ANY_COLUMNS = Columns(optional=ITEM_COLUMNS.known)
