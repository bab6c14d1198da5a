"""Rows as they are read, and as a task has shaped them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pairspec.core.validation import as_typed
from pairspec.items.formats.columns import Row


class DataSetPart(NamedTuple):
    """Where rows stand in a data set that has configurations and splits."""

    subset: str = ""
    prefix: str = ""
    """What tells their ids from those of the other parts."""
    fields: Mapping[str, str] = {}
    """What each of their items records."""
    scored: bool = True
    """Whether they count towards the data set's headline figure."""


class RawTable(NamedTuple):
    file: str
    rows: list[Row]
    label_names: Mapping[str, Sequence[str]] = {}
    """By column, what the data set itself says that its label numbers mean."""
    part: DataSetPart = DataSetPart()
    columns: Sequence[str] = ()
    """All that the data has, where only some were read."""


class ShapedRow(NamedTuple):
    line: int | None
    cells: Mapping[str, Any]
    """A value under each name that the task uses."""
    place: int
    """That of the row it comes from, counted from 0."""
    entry: int = 0
    """Its place in that row's lists, counted from 1; 0 if there are none."""
    fault: str = ""
    """Why it cannot be used. It still holds its place among the others."""


class ShapedTable(NamedTuple):
    file: str
    rows: list[ShapedRow]
    label_names: Mapping[str, Sequence[str]]
    part: DataSetPart


def cell_text(row: Mapping[str, Any], column: str) -> str:
    value = row.get(column)
    return "" if value is None else str(as_typed(value)).strip()


def required_text(row: Mapping[str, Any], column: str) -> str:
    if not (text := cell_text(row, column)):
        raise ValueError(f"'{column}' is empty. Fill it in.")
    return text
