"""Flattens a data set's rows: follows paths, computes fields, expands lists and applies filters."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from hashlib import sha256
from typing import Any, NamedTuple

from pairspec.core.errors import InputError, Problem
from pairspec.core.text import listing, shorten
from pairspec.items.formats import promptfoo
from pairspec.items.formats.cells import parse_list
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.paths import follow, leaves, replaced
from pairspec.items.importing.cleaning import widest
from pairspec.items.importing.table import RawTable, ShapedRow, ShapedTable
from pairspec.items.importing.task import ComputedField, Task

CELL_WIDTH = 100
"""The assumed length of a cell, for estimating how large a computed field can grow."""
MAX_GROWTH = 1000
SUBSET = "subset"
"""Stands for the name of a data set's configuration, unless a column has that name."""
_REMEDY = "Check the names."

RowValues = Mapping[str, Any]


class Expression(NamedTuple):
    names: tuple[str, ...]
    evaluate: Callable[[RowValues], Any]
    width: int


Compile = Callable[[str, Mapping[str, int], bool], Expression]
"""Takes the expression, the widths of the fields that it may use, and whether it is a condition."""


class _Value(NamedTuple):
    """How to get one value out of a row."""

    read: Callable[[RowValues], Any]
    columns: frozenset[str]
    """Every column that it might read, whichever ones the table turns out to have."""
    missing: tuple[str, ...] = ()
    width: int = CELL_WIDTH
    plain: str | None = None
    """The source column, if the value is that column unchanged."""


class _Layout:
    """Resolves the names that a task uses against the columns of one table."""

    def __init__(self, task: Task, present: Collection[str], compile_expression: Compile) -> None:
        self._present, self._compile = present, compile_expression
        self._fields: dict[str, _Value] = {}
        for name, field in task.fields.items():
            self._fields[name] = self._field(field)

    def steps(self, name: str) -> list[str]:
        """Splits a path at its dots, unless a column has exactly that name."""
        return [name] if name in self._present else name.split(".")

    def value(self, name: str) -> _Value:
        if name in self._fields:
            return self._fields[name]
        if name not in self._present and ("{{" in name or "{%" in name):
            return self.expression(name)
        root, *steps = self.steps(name)
        if not steps:
            missing = () if name in self._present else (name,)
            if promptfoo.EXPECTED_COLUMN.fullmatch(name):
                return _Value(lambda row: promptfoo.expected_label(row.get(name)), frozenset([name]), missing)
            return _Value(lambda row: row.get(name), frozenset([name]), missing, plain=name)
        whole = self.value(root)
        inner = _Value(whole.read, whole.columns | {name}, (name,) * bool(whole.missing), whole.width)
        if promptfoo.ASSERTED_VALUE.fullmatch(name):
            return inner._replace(read=lambda row: promptfoo.asserted_label(follow(whole.read(row), steps[:-1])))
        return inner._replace(read=lambda row: follow(whole.read(row), steps))

    def expression(self, source: str, condition: bool = False) -> _Value:
        compiled = self._compile(source, {name: field.width for name, field in self._fields.items()}, condition)
        used = {name: self.value(name) for name in compiled.names}
        return _Value(
            lambda row: compiled.evaluate({name: value.read(row) for name, value in used.items()}),
            _columns_of(used.values()),
            tuple(name for value in used.values() for name in value.missing),
            _bounded(compiled.width),
        )

    def _field(self, field: ComputedField) -> _Value:
        sources = list(map(self.value, field.sources))
        chosen = next((source for source in sources if not source.missing), None)
        missing = () if chosen else tuple(dict.fromkeys(name for source in sources for name in source.missing))
        source = chosen or sources[0]

        def read(row: RowValues) -> Any:
            value = reduce(lambda value, step: step.apply(value), field.clean, source.read(row))
            return field.default if field.default is not None and value in (None, "") else value

        width = _bounded(widest(max(each.width for each in sources), field.clean))
        return _Value(read, _columns_of(sources), missing, width, None if field.clean else source.plain)


def _columns_of(values: Iterable[_Value]) -> frozenset[str]:
    return frozenset(column for value in values for column in value.columns)


def _bounded(width: int) -> int:
    if width > MAX_GROWTH * CELL_WIDTH:
        raise ValueError(f"a field could grow past the limit of {MAX_GROWTH:,} times its columns. Simplify it.")
    return width


class Shaper:
    def __init__(self, task: Task, name: str, compile_expression: Compile, *, links: bool = True) -> None:
        """Raises ValueError for an invalid expression. Pass `links=False` for a separate file of originals."""
        self._task, self._name, self._compile = task, name, compile_expression
        self._names = task.named_columns(links=links)
        layout = _Layout(task, (), compile_expression)
        values = {name: layout.value(name) for name in (*self._names, *task.each)}
        where = [layout.expression(task.where, condition=True)] if task.where else []
        wanted = _columns_of([*values.values(), *where])
        rated = [question.label for question in task.asked.values() if question.score_range]
        rated += [task.edited_label] if rated and task.edited_label else []
        self.columns = Columns(
            required=[name for name in values if values[name].columns == {name} and name not in (*task.fields, SUBSET)],
            expected=wanted,
            # Read a `split` column too, unless the task already uses it for something else.
            optional=[] if any(name.strip().lower() == "split" for name in wanted) else ["split"],
            numbers=_columns_of(values[name] for name in rated),
            remedy=_REMEDY,
        )

    def shape(self, table: RawTable) -> ShapedTable:
        task, rows = self._task, table.rows
        present = dict.fromkeys(name for _, row in rows for name in row)
        if table.part.subset and SUBSET not in present:
            rows, present[SUBSET] = [(line, row | {SUBSET: table.part.subset}) for line, row in rows], None
        layout = _Layout(task, present, self._compile)
        values = {name: layout.value(name) for name in self._names}
        where = [layout.expression(task.where, condition=True)] if task.where else []
        lists = [layout.steps(name) for name in task.each]
        missing = [name for value in (*values.values(), *where) for name in value.missing]
        if missing := [*missing, *(steps[0] for steps in lists if steps[0] not in present)]:
            message = self.columns.explain_missing(dict.fromkeys(missing), table.columns or present)
            raise InputError(Problem(message, table.file))
        computed = {name: value.read for name, value in values.items() if value.plain != name or name in task.fields}
        shaped = []
        for place, (line, row) in enumerate(rows):
            try:
                entries = list(self._entries(row, lists)) if lists else [(0, row)]
            except ValueError as error:
                shaped.append(ShapedRow(line, row, place, fault=str(error)))
                continue
            for entry, cells in entries:
                try:
                    if not where or where[0].read(cells):
                        flat = cells | {name: read(cells) for name, read in computed.items()} if computed else cells
                        shaped.append(ShapedRow(line, flat, place, entry))
                except ValueError as error:
                    shaped.append(ShapedRow(line, cells, place, entry, str(error)))
        self._check_paths(table, shaped, [name for name in computed if name in values[name].columns and "." in name])
        label_names = {name: table.label_names.get(values[name].plain or "", ()) for name in task.label_columns}
        result = ShapedTable(table.file, shaped, label_names, table.part)
        return capped([result], self._name, task.cap)[0] if task.cap else result

    def _entries(self, row: dict[str, Any], lists: list[list[str]]) -> Iterator[tuple[int, dict[str, Any]]]:
        found = [follow(row, steps) for steps in lists]
        found = [parse_list(each) if isinstance(each, str) else [] if each is None else each for each in found]
        for name, each in zip(self._task.each, found, strict=True):
            if not isinstance(each, list):
                raise ValueError(f"'{name}' holds no list. Correct it, or take it out of `each`.")
            if len(each) != len(found[0]):
                lengths = f"'{self._task.each[0]}' has {len(found[0]):,} entries and '{name}' has {len(each):,}"
                raise ValueError(f"{lengths}. Correct one.")
        if not found[0]:
            if not self._task.edited_label:
                raise ValueError(f"'{self._task.each[0]}' is empty. Fill it in.")
            yield 0, row  # An original that nobody edited.
        for entry, parts in enumerate(zip(*found, strict=True), 1):
            cells = row
            for steps, part in zip(lists, parts, strict=True):
                cells = replaced(cells, steps, part)
            yield entry, cells

    def _check_paths(self, table: RawTable, rows: Sequence[ShapedRow], paths: Iterable[str]) -> None:
        """Raises for a path that no row has: that is a misspelt name, not a column of empty cells."""
        sound = [row.cells for row in rows if not row.fault]
        for path in paths:
            if sound and all(cells[path] is None for cells in sound):
                root = path.partition(".")[0]
                known = listing(shorten(name, 60) for name, _ in leaves({root: sound[0].get(root)}))
                raise InputError(Problem(f"no row has '{path}'. The first has: {known}. {_REMEDY}", table.file))


def capped(tables: Sequence[ShapedTable], name: str, most: int) -> list[ShapedTable]:
    """Keeps `most` rows across all the tables: those with the lowest SHA-256 of `NAME/SUBSET/PLACE`."""
    draws = {
        (sha256("/".join(filter(None, (name, table.part.subset, str(row.place)))).encode()).digest(), at, row.place)
        for at, table in enumerate(tables)
        for row in table.rows
    }
    kept = {(at, place) for _, at, place in sorted(draws)[:most]}
    return [
        table._replace(rows=[row for row in table.rows if (at, row.place) in kept]) for at, table in enumerate(tables)
    ]
