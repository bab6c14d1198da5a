"""A data set's rows as unpaired items."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from string import ascii_uppercase
from typing import Any, NamedTuple

from pairspec.core.errors import Problem, collect
from pairspec.core.text import listing, shorten, suggest
from pairspec.core.validation import as_typed
from pairspec.items.formats.cells import parse_list, parse_number
from pairspec.items.formats.columns import ITEM_COLUMNS, Row
from pairspec.items.formats.guessing import label_slips
from pairspec.items.formats.read import items_from_rows
from pairspec.items.formats.record import parse_options, parse_state
from pairspec.items.importing.task import Task
from pairspec.items.item import MAX_OPTIONS, YES_NO, Item, Option, state_text
from pairspec.items.keys import match_key
from pairspec.items.matching import best_matches
from pairspec.items.splits import is_split_name

_LETTERS = [*ascii_uppercase, *(first + second for first in ascii_uppercase for second in ascii_uppercase)]
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}(\.0)?")
_PLACEHOLDER = re.compile(r"\{(label|description)\}")


class Table(NamedTuple):
    file: str
    rows: list[Row]
    label_names: Sequence[str] = ()
    """What the data set itself says that its label numbers mean."""


class Example(NamedTuple):
    """One labelled input."""

    id: str
    short_id: str
    """The id without the family's name, for use after another id."""
    items: list[Item]
    """One, or one for each label of a multi-label task; none for a bad row."""
    row: Mapping[str, Any]


def cell_text(row: Mapping[str, Any], column: str) -> str:
    value = row.get(column)
    return "" if value is None else str(as_typed(value)).strip()


def labels_found(counts: Mapping[str, int]) -> str:
    return f"Labels found: {listing(f'{shorten(label, 30)} ({n:,})' for label, n in counts.items()) or 'none'}."


def slug(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)


class Converter:
    def __init__(self, task: Task, name: str, tables: Sequence[Table], previous: Sequence[Item] = ()) -> None:
        """`name` starts the ids, and is the family unless a column gives it. Rows keep their `previous` ids."""
        self._previous = previous
        marks = {cell_text(row, "split") for table in tables for _, row in table.rows} - {""}
        is_split = "split" not in task.columns().required and any(map(is_split_name, marks))
        self._keep = [*task.keep, *["split"] * is_split]
        self.task, self.name = task, name
        self.labels = dict(task.labels)
        self.options = task.options or (YES_NO if task.kind == "noul" and not task.multi_label else ())
        own_names = tables[0].label_names
        if own_names and not task.choices and not task.score_range:
            named = {str(number): self.labels.get(name, name) for number, name in enumerate(own_names)}
            if not self.options or all(match_key(key, self.options, self._key_type) for key in named.values()):
                self.labels = named | self.labels
        self.found = self._count_labels(tables)
        self.slips: dict[str, str] = {}
        if not self.options and not task.choices:
            self.options = self._options_found()

    @property
    def _key_type(self) -> Any:
        return "choice" if self.task.multi_label else self.task.kind

    def _count_labels(self, tables: Sequence[Table]) -> dict[str, int]:
        """The labels in the data, commonest first; of spellings that differ in case alone, the first."""
        spellings: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for row in (row for table in tables for _, row in table.rows):
            for column in filter(None, (self.task.label, self.task.edited_label)):
                with suppress(ValueError):  # Reported with its line when the row is converted.
                    for label in self._labels_in(row, column):
                        name = self._name(label) or label
                        counts[spellings.setdefault(name.casefold(), name)] += 1
        return dict(counts.most_common())

    def _options_found(self) -> tuple[Option, ...]:
        """The named labels, or else those in the data that do not look like slips."""
        if not self.labels and len(self.found) <= 4 * MAX_OPTIONS:
            self.slips = {label.casefold(): why for label, why in label_slips(self.found).items()}
        sound = sorted(label for label in self.found if label.casefold() not in self.slips)
        keys = list(dict.fromkeys(self.labels.values())) or sound
        if not 2 <= len(keys) <= MAX_OPTIONS:
            raise ValueError(
                f"a question takes 2 to {MAX_OPTIONS} options, and the labels in '{self.task.label}' come to "
                f"{len(keys):,}. {labels_found(self.found)} Check that it is the label column, or list the `options`."
            )
        return parse_options(keys)

    def examples(self, table: Table, problems: list[Problem], prefix: str = "") -> Iterator[list[Example]]:
        """For each row, its example and any edit of it in the same row. A bad row gives problems, and no items."""
        task = self.task
        halves = [("", task.state, task.label)]
        if task.edited_label:
            halves.append(("-edit", task.edited_state, task.edited_label))
        family = slug(self.name)
        numbers = [] if task.id else self._numbers(table, prefix)
        for at, (line, row) in enumerate(table.rows):
            faults: list[Problem] = []
            found = []
            short = cell_text(row, task.id) if task.id else f"{prefix}{numbers[at]}"
            base = short if task.id else f"{family}-{short}"
            try:
                if task.id:
                    self._required(row, task.id)
                for suffix, state, label in halves:
                    records = [(line, record) for record in self._records(row, base + suffix, state, label)]
                    found.append(Example(base + suffix, short, items_from_rows(records, table.file, faults), row))
            except ValueError as error:
                faults.append(Problem(str(error), table.file, line))
            for fault in dict.fromkeys(faults):
                collect(problems, fault)
            yield [Example(base, short, [], row)] if faults else found

    def _numbers(self, table: Table, prefix: str) -> list[int]:
        """For rows without ids: the number that each had before, else its line, else one that no row has had."""
        lines = [line or 0 for line, _ in table.rows]
        # JSON may have no lines to tell its rows apart by.
        places = lines if all(lines) and len(set(lines)) == len(lines) else list(range(1, len(lines) + 1))
        had: dict[int, list[str]] = {}
        for item in self._previous:
            stem = "|".join(re.escape(slug(name)) for name in (self.name, item.family))
            if found := re.match(rf"(?:{stem})-{prefix}([0-9]{{1,9}})(?![0-9])", item.id):
                had.setdefault(int(found[1]), []).append(item.text)
        if not had:
            return places
        edited = [self.task.edited_state] if self.task.edited_label else []
        texts = [[self._text(row, columns) for columns in (self.task.state, *edited)] for _, row in table.rows]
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

    def _state(self, row: Mapping[str, Any], columns: list[str]) -> Any:
        parts = {name: row.get(column) for name, column in zip(self.task.state, columns, strict=True)}
        return parts if len(parts) > 1 else row.get(columns[0])

    def _text(self, row: Mapping[str, Any], columns: list[str]) -> str:
        try:
            return state_text(parse_state(self._state(row, columns)))
        except ValueError:  # Reported with its line when the row is converted.
            return ""

    def _required(self, row: Mapping[str, Any], column: str) -> str:
        if not (text := cell_text(row, column)):
            raise ValueError(f"'{column}' is empty. Fill it in.")
        return text

    def _records(self, row: Mapping[str, Any], id: str, state: list[str], label: str) -> Iterable[dict[str, Any]]:
        task = self.task
        if not any(cell_text(row, column) for column in state):
            raise ValueError(f"'{state[0]}' is empty. Fill it in.")
        record = {ITEM_COLUMNS.name(name): row[name] for name in self._keep if cell_text(row, name)} | {
            "id": id,
            "category": self._required(row, task.family_column) if task.family_column else self.name,
            "type": task.kind,
            "state": self._state(row, state),
            "question": self._required(row, task.question_column) if task.question_column else task.question,
        }
        if task.multi_label:
            return self._one_for_each_label(record, self._labels_in(row, label))
        options = self._choices(row) if task.choices else self.options
        record["options"] = dict(options)
        if task.score_range:
            level = self._level(self._required(row, label), *task.score_range)
            return [record | {"gold": options[math.floor(level + 0.5)].key, "gold_score": level}]
        return [record | {"gold": self._key(self._labels_in(row, label)[0], options)}]

    def _labels_in(self, row: Mapping[str, Any], column: str) -> list[str]:
        given = row.get(column)
        if not self.task.multi_label:
            if isinstance(given, list):
                raise ValueError(f"'{column}' holds a list. Set `multi_label`.")
            return [self._required(row, column)]
        if isinstance(given, str):
            given = _list_in(given, column)
        labels = given if isinstance(given, list) else [] if given is None else [given]
        return [str(as_typed(label)).strip() for label in labels]

    def _name(self, label: str) -> str | None:
        plain = str(int(float(label))) if _WHOLE_NUMBER.fullmatch(label) else label
        return self.labels.get(label) or self.labels.get(plain)

    def _key(self, label: str, options: tuple[Option, ...]) -> str:
        if why := self.slips.get(label.casefold()):
            raise ValueError(f"the label '{shorten(label, 40)}' {why}. Correct it, or list the options with --option.")
        first = self.task.numbered_from
        number = int(float(label)) if _WHOLE_NUMBER.fullmatch(label) else None
        name = self._name(label)
        if name is None and number is not None and first is not None:
            if not 0 <= number - first < len(options):
                raise ValueError(f"the label {label} is not from {first} to {first + len(options) - 1}. Correct it.")
            return options[number - first].key
        if key := match_key(name or label, options, self._key_type):
            return key
        if number is not None and name is None:
            raise ValueError(f"the label {label} is no option. Say what numbers mean with `numbered_from` or `labels`.")
        spelt_out = [option.key for option in options if option.description.strip() == label]
        if self.task.choices and len(spelt_out) == 1:
            return spelt_out[0]
        hint = suggest(name or label, (option.key for option in options))
        raise ValueError(f"the label '{shorten(name or label, 40)}' is no option. {hint}")

    def _choices(self, row: Mapping[str, Any]) -> tuple[Option, ...]:
        columns = self.task.choices
        given = row.get(columns[0])
        if len(columns) > 1:
            given = {
                letter: text
                for letter, column in zip(_LETTERS, columns, strict=False)
                if (text := cell_text(row, column))
            }
            if list(given) != _LETTERS[: len(given)]:
                raise ValueError("a choice is empty, though a later one is not. Fill it in.")
        elif isinstance(given, str):
            given = _list_in(given, columns[0])
        if isinstance(given, dict) and given.keys() == {"label", "text"}:  # As in ARC and CommonsenseQA.
            with suppress(TypeError):
                given = dict(zip(map(as_typed, given["label"]), given["text"], strict=True))
        elif isinstance(given, list):
            given = dict(zip(_LETTERS, map(as_typed, given), strict=False))
        if not isinstance(given, dict) or len(given) < 2:
            raise ValueError(f"'{columns[0]}' gives fewer than two choices. Add to them.")
        return parse_options(given)

    def _level(self, rating: str, lowest: float, highest: float) -> float:
        try:
            value = parse_number(rating)
        except ValueError as error:
            raise ValueError(f"the rating {error}. Write a plain number.") from None
        if not lowest <= value <= highest:
            raise ValueError(f"the rating {rating} is not from {lowest:g} to {highest:g}. Correct it.")
        # Rounded only so far that the arithmetic leaves no trace.
        return round((value - lowest) / (highest - lowest) * (len(self.options) - 1), 12)

    def _one_for_each_label(self, record: dict[str, Any], labels: list[str]) -> list[dict[str, Any]]:
        applying = {self._key(label, self.options) for label in labels}
        return [
            record
            | {
                "id": f"{record['id']}-{option.key}",
                "group": record.get("group") or record["id"],
                "question": _ask_about(record["question"], option),
                "gold": "yes" if option.key in applying else "no",
                "label": option.key,
            }
            for option in self.options
        ]


def _ask_about(question: str, option: Option) -> str:
    words = {"label": option.key, "description": option.description or option.key}
    return _PLACEHOLDER.sub(lambda found: words[found[1]], question)


def _list_in(text: str, column: str) -> Any:
    if numbers := re.fullmatch(r"\s*\[([0-9\s]*)\]\s*", text):  # As numpy prints an array.
        return numbers[1].split()
    try:
        return parse_list(text)
    except ValueError as error:
        raise ValueError(f"in '{column}', {error}. Correct it.") from None
