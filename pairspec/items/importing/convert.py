"""Converts a data set's rows into unpaired items."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from pairspec.core.errors import Problem, collect
from pairspec.items.formats.columns import ITEM_COLUMNS
from pairspec.items.formats.read import items_from_rows
from pairspec.items.formats.record import parse_state
from pairspec.items.importing.labelling import Labeller
from pairspec.items.importing.table import DataSetPart, ShapedTable, cell_text, required_text
from pairspec.items.importing.task import Task
from pairspec.items.item import Item, State, state_text
from pairspec.items.matching import best_matches
from pairspec.items.splits import is_split_name


class Example(NamedTuple):
    """One labelled input."""

    id: str
    short_id: str
    """The id without the family name, for building the id of a pair."""
    items: list[Item]
    """One item for each question or label. Empty for an invalid row."""
    row: Mapping[str, Any]
    row_id: str
    """Shared by all the examples that `each` makes from one row."""


def slug(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)


def _state(task: Task, row: Mapping[str, Any], columns: list[str]) -> Any:
    if len(columns) == 1 and not isinstance(task.state, dict):
        return row.get(columns[0])
    return {name: row.get(column) for name, column in zip(task.state, columns, strict=True)}


def states_in(task: Task, tables: Sequence[ShapedTable]) -> Iterator[State]:
    """The valid states in the rows, including those of edits in the same row."""
    halves = list(filter(None, (task.state_columns, task.edited_state)))
    for row in (row for table in tables for row in table.rows):
        for columns in halves:
            with suppress(ValueError):
                yield parse_state(_state(task, row.cells, columns))


class Converter:
    def __init__(
        self, task: Task, name: str, data_set: str, tables: Sequence[ShapedTable], previous: Sequence[Item] = ()
    ) -> None:
        """`name` starts each id, and is the family unless a column gives one. Rows keep their ids from `previous`.

        `data_set` is the name under which the report shows the task's headline figure, if it has one.
        """
        self.task, self.name, self._data_set, self._previous = task, name, data_set, previous
        self._inputs = task.state_columns
        marks = {cell_text(row.cells, "split") for table in tables for row in table.rows} - {""}
        is_split = "split" not in task.named_columns() and any(map(is_split_name, marks))
        self._keep = [*task.keep, *["split"] * is_split]
        self._labellers = {name: Labeller(each, tables, task.edited_label) for name, each in task.asked.items()}
        self.found = {
            f"{name}: {label}" if name else label: times
            for name, labeller in self._labellers.items()
            for label, times in labeller.found.items()
        }

    def examples(self, table: ShapedTable, problems: list[Problem]) -> Iterator[list[Example]]:
        """For each row, its example and any edit in the same row. An invalid row gives problems and no items."""
        task, family, prefix = self.task, slug(self.name), table.part.prefix
        halves = [
            ("", self._inputs, None),
            *[("-edit", task.edited_state, task.edited_label)] * bool(task.edited_label),
        ]
        numbers = [] if task.id else self._numbers(table)
        # A separate file of originals gets no prefix, because edits refer to its ids.
        own_prefix = prefix if table.part.fields else ""
        groups: dict[int, str] = {}
        for at, (line, row, place, entry, fault) in enumerate(table.rows):
            faults = [Problem(fault, table.file, line)] if fault else []
            found = []
            if task.id:
                base = short = own_prefix + cell_text(row, task.id) + f"-{entry}" * bool(entry)
            else:
                base = f"{family}-{(short := f'{prefix}{numbers[at]}')}"
            group = groups.setdefault(place, base) if entry else None
            try:
                for suffix, state, label in [] if fault else halves[: 1 if task.each and not entry else None]:
                    if task.id:
                        required_text(row, task.id)
                    records = self._records(row, base + suffix, state, label, group, table.part)
                    items = items_from_rows([(line, record) for record in records], table.file, faults)
                    found.append(Example(base + suffix, short, items, row, group or base))
            except ValueError as error:
                faults.append(Problem(str(error), table.file, line))
            for problem in dict.fromkeys(faults):
                collect(problems, problem)
            yield [Example(base, short, [], row, base)] if faults else found

    def _numbers(self, table: ShapedTable) -> list[int]:
        """Numbers for rows without ids: the row's number in the last import, else its line, else a new number."""
        lines, prefix = [row.line or 0 for row in table.rows], table.part.prefix
        # Rows of a JSON file may have no line numbers, or all share one line.
        places = lines if all(lines) and len(set(lines)) == len(lines) else list(range(1, len(lines) + 1))
        had: dict[int, list[str]] = {}

        @cache
        def numbered_id(family: str) -> re.Pattern[str]:
            stem = "|".join(re.escape(slug(name)) for name in (self.name, family))
            return re.compile(rf"(?:{stem})-{re.escape(prefix)}([0-9]{{1,9}})(?![0-9])")

        for item in self._previous:
            if found := numbered_id(item.family).match(item.id):
                had.setdefault(int(found[1]), []).append(item.text)
        if not had:
            return places
        edited = [self.task.edited_state] if self.task.edited_label else []
        texts = [[self._text(row.cells, columns) for columns in (self._inputs, *edited)] for row in table.rows]
        waiting: dict[frozenset[str], list[int]] = {}
        for number in reversed(had):
            waiting.setdefault(frozenset(had[number]), []).append(number)
        kept = {at: same.pop() for at, own in enumerate(texts) if (same := waiting.get(frozenset(own)))}
        new, gone = [at for at in range(len(texts)) if at not in kept], sorted(had.keys() - kept.values())
        corrected = best_matches([" ".join(texts[at]) for at in new], [" ".join(dict.fromkeys(had[n])) for n in gone])
        kept |= {new[place]: gone[at] for place, at in corrected.items()}
        highest = max(had)
        for at in range(len(texts)):
            if at not in kept:
                kept[at] = highest = max(places[at], highest + 1)
        return [kept[at] for at in range(len(texts))]

    def _text(self, row: Mapping[str, Any], columns: list[str]) -> str:
        try:
            return state_text(parse_state(_state(self.task, row, columns)))
        except ValueError:  # Reported with its line when the row is converted.
            return ""

    def _records(
        self, row: Mapping[str, Any], id: str, state: list[str], label: str | None, group: str | None, part: DataSetPart
    ) -> Iterator[dict[str, Any]]:
        task = self.task
        if not any(cell_text(row, column) for column in state):
            raise ValueError(f"'{state[0]}' is empty. Fill it in.")
        family = required_text(row, task.family_column) if task.family_column else self.name
        kept = {ITEM_COLUMNS.name(name): row[name] for name in self._keep if cell_text(row, name)}
        shared = {"group": group, **kept, **part.fields, "id": id, "state": _state(task, row, state)}
        for name, labeller in self._labellers.items():
            # Reports pool the choices and scores within a family, so each such question gets its own family.
            shared["category"] = f"{family}-{name}" if name and labeller.question.kind != "noul" else family
            marks = self._benchmark_fields(name) if part.scored else {}
            for option, own in labeller.records(row, label or labeller.question.label):
                if about := "-".join(filter(None, (name, option))):
                    own = own | {"id": f"{id}-{about}", "group": shared["group"] or id, "label": about}
                yield {**shared, **own, **marks}

    def _benchmark_fields(self, question: str) -> dict[str, str]:
        if not (headline := self.task.headline):
            return {}
        fields = {
            "data_set": self._data_set,
            "headline": headline.metric if headline.question in (None, question) else None,
            "out_of_scope": headline.out_of_scope,
        }
        return {name: value for name, value in fields.items() if value}
