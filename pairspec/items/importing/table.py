"""Tables as they are read, and after a task has flattened them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pairspec.core.validation import as_typed
from pairspec.items.formats.columns import Row


class DataSetPart(NamedTuple):
    """The configuration and split of a data set that some rows come from."""

    subset: str = ""
    prefix: str = ""
    """Keeps their ids distinct from those of other parts."""
    fields: Mapping[str, str] = {}
    """Fields added to each of their items."""
    scored: bool = True
    """Whether they count towards the data set's headline figure."""


class RawTable(NamedTuple):
    file: str
    rows: list[Row]
    label_names: Mapping[str, Sequence[str]] = {}
    """For each column, the names that the data set gives its label numbers."""
    part: DataSetPart = DataSetPart()
    columns: Sequence[str] = ()
    """The names of all the columns, if only some were read."""


class ShapedRow(NamedTuple):
    line: int | None
    cells: Mapping[str, Any]
    """A value under each name that the task uses."""
    place: int
    """The index of the source row, from 0."""
    entry: int = 0
    """Its position in that row's lists, from 1. It is 0 if the task does not use `each`."""
    fault: str = ""
    """Why the row is invalid, if it is. It is kept so that the other rows' positions do not shift."""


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
