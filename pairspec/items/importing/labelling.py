"""Works out a question's options and right answers from the labels in a data set."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

from pairspec.core.text import listing, shorten, suggest
from pairspec.core.validation import as_typed
from pairspec.items.formats.cells import parse_list, parse_number
from pairspec.items.formats.guessing import label_slips
from pairspec.items.formats.record import parse_options
from pairspec.items.importing.question import TaskQuestion
from pairspec.items.importing.table import ShapedTable, cell_text, required_text
from pairspec.items.item import MAX_OPTIONS, YES_NO, Option, QuestionType
from pairspec.items.keys import match_key
from pairspec.items.spelling import folded

_LETTERS = [*ascii_uppercase, *(first + second for first in ascii_uppercase for second in ascii_uppercase)]
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}")
_PLACEHOLDER = re.compile(r"\{(label|description)\}")
# Pairs of (count, share). If at least that many ratings all lie in that lowest share of the range, they are probably on
# a different scale.
_TOO_LOW = ((8, 0.25), (100, 0.501))


Records = list[tuple[str, dict[str, Any]]]
"""The question, options and gold of each item that a row gives, with the option that the item asks about.

A multi-label row gives an item for each option. Any other row gives one item, with "" as the option.
"""


def labels_found(counts: Mapping[str, int]) -> str:
    return f"Labels found: {listing(f'{shorten(label, 30)} ({n:,})' for label, n in counts.items()) or 'none'}."


def _whole_number(label: str) -> int | None:
    return int(plain) if _WHOLE_NUMBER.fullmatch(plain := folded(label)) else None


class Labeller:
    def __init__(self, question: TaskQuestion, tables: Sequence[ShapedTable], edited_label: str | None = None) -> None:
        """Raises ValueError if the labels as a whole do not fit the question."""
        self.question = question
        self._key_type: QuestionType = "choice" if question.multi_label else question.kind
        self.labels = dict(question.labels)
        self.options = question.options or (YES_NO if self._key_type == "noul" else ())
        own_names = tables[0].label_names.get(question.label)
        if own_names and not question.choices and not question.score_range:
            named = {str(number): self.labels.get(name, name) for number, name in enumerate(own_names)}
            if not self.options or all(match_key(key, self.options, self._key_type) for key in named.values()):
                self.labels = named | self.labels
        self._spellings = tuple(map(Option, self.labels))
        self.found = self._count_labels(tables, [question.label, *filter(None, [edited_label])])
        self._slips: dict[str, str] = {}
        self._by_label: dict[str, Records] = {}
        if not self.options and not question.choices:
            self.options = self._options_found()
        last = dict(question.last_options)
        others = [option for option in self.options if option.key not in last]
        self._shown = (*(sorted(others) if question.sort_options else others), *question.last_options)
        if question.score_range and not question.partial_range:
            self._check_span(*question.score_range)

    def _count_labels(self, tables: Sequence[ShapedTable], columns: Sequence[str]) -> dict[str, int]:
        """Counts the labels, commonest first. Spellings of one label count under the first, or a number's plainest."""
        typed: Counter[str] = Counter()
        for row in (row for table in tables for row in table.rows if not row.fault):
            for column in columns:
                with suppress(ValueError):  # Reported with its line when the row is converted.
                    for label in self._labels_in(row.cells, column):
                        typed[label] += 1
        spellings: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for label, times in typed.items():
            name = self._name(label) or label
            first = spellings.setdefault(plain := folded(name), name)
            if name == plain and not any(map(str.isalpha, first)):
                spellings[plain] = name
            counts[plain] += times
        return {spellings[plain]: times for plain, times in counts.most_common()}

    def _options_found(self) -> tuple[Option, ...]:
        """The options named by `labels`, or else the labels in the data that do not look like typos."""
        column = self.question.label
        if not self.labels and len(self.found) <= 4 * MAX_OPTIONS:
            self._slips = {folded(label): why for label, why in label_slips(self.found).items()}
        sound = sorted(label for label in self.found if folded(label) not in self._slips)
        keys = list(dict.fromkeys(self.labels.values())) or sound
        if self.question.last_options and all(_whole_number(key) is not None for key in keys):
            raise ValueError(f"the labels in '{column}' are numbers, with no names. Use a copy of the data with names.")
        if not 2 <= len({*keys, *dict(self.question.last_options)}) <= MAX_OPTIONS:
            raise ValueError(
                f"a question takes 2 to {MAX_OPTIONS} options, and the labels in '{column}' come to "
                f"{len(keys):,}. {labels_found(self.found)} Check that it is the label column, or list the `options`."
            )
        return parse_options(keys)

    def _check_span(self, lowest: float, highest: float) -> None:
        ratings: Counter[float] = Counter()
        for label, times in self.found.items():
            with suppress(ValueError):
                ratings[parse_number(label)] += times
        if len(ratings) < 2 or min(ratings) < lowest:
            return
        reach = (max(ratings) - lowest) / (highest - lowest)
        if any(ratings.total() >= enough and reach < share for enough, share in _TOO_LOW):
            raise ValueError(
                f"the {ratings.total():,} ratings in '{self.question.label}' run from {min(ratings):g} to "
                f"{max(ratings):g}, and do not span the range {lowest:g} to {highest:g}. Give their own range with "
                "--score-range, or add --partial-range if they really are all low."
            )

    def records(self, row: Mapping[str, Any], column: str) -> Records:
        """The result may be shared between rows, so do not change it."""
        label = row.get(column)
        if self.question.choices or self.question.question_column or not isinstance(label, str | int):
            return self._records(row, column)
        # Here the fields depend on the label alone, and most data sets have only a few labels.
        if (key := repr(label)) not in self._by_label:
            self._by_label[key] = self._records(row, column)
        return self._by_label[key]

    def _records(self, row: Mapping[str, Any], column: str) -> Records:
        question = self.question
        text = required_text(row, question.question_column) if question.question_column else str(question.question)
        record = {"type": question.kind, "question": text}
        if question.multi_label:
            applying = {self._key(label, self._shown) for label in self._labels_in(row, column)}
            return [
                (
                    each.key,
                    record | {"question": _ask_about(text, each), "gold": "yes" if each.key in applying else "no"},
                )
                for each in self._shown
            ]
        options = self._choices(row) if question.choices else self._shown
        if question.score_range:
            level = self._level(required_text(row, column), *question.score_range)
            answer: dict[str, Any] = {"gold": options[math.floor(level + 0.5)].key, "gold_score": level}
        else:
            right = self._right(row, column, options)
            answer = {"gold": right[0], "also_right": right[1:]} if len(right) > 1 else {"gold": right[0]}
        return [("", record | {"options": dict(options)} | answer)]

    def _right(self, row: Mapping[str, Any], column: str, options: tuple[Option, ...]) -> list[str]:
        labels = self._labels_in(row, column)
        if self.question.right_answers != "scored":
            right = list(dict.fromkeys(self._key(label, options) for label in labels))
        elif len(labels) != len(numbered := self.options or options):
            raise ValueError(f"'{column}' has {len(labels)} scores for {len(numbered)} options. Correct it.")
        else:
            try:
                right = [option.key for option, score in zip(numbered, labels, strict=True) if parse_number(score)]
            except ValueError as error:
                raise ValueError(f"the score {error}. Write a plain number.") from None
        if not right:
            raise ValueError(f"'{column}' gives no right answer. Correct it.")
        return right

    def _labels_in(self, row: Mapping[str, Any], column: str) -> list[str]:
        given = row.get(column)
        if not (self.question.multi_label or self.question.right_answers):
            if isinstance(given, list) and len(given) == 1:  # As Label Studio and inspect-ai may give one label.
                given, row = given[0], {column: given[0]}
            if isinstance(given, list) and given:
                remedy = "Set `multi_label` if they all apply, or `right_answers: listed` if any one will do."
                raise ValueError(f"'{column}' holds a list. {remedy}")
            if isinstance(given, dict):
                raise ValueError(
                    f"'{column}' holds a record. Name a field of it, as in {column}.{min(given, default='')}."
                )
            return [required_text({} if given == [] else row, column)]
        if isinstance(given, str):
            given = _list_in(given, column)
        labels = given if isinstance(given, list) else [] if given is None else [given]
        return [str(as_typed(label)).strip() for label in labels]

    def _name(self, label: str) -> str | None:
        if label in self.labels or not self.labels:
            return self.labels.get(label)
        return self.labels.get(folded(label)) or self.labels.get(match_key(label, self._spellings) or label)

    def _key(self, label: str, options: tuple[Option, ...]) -> str:
        if self._slips and (why := self._slips.get(folded(label))):
            raise ValueError(f"the label '{shorten(label, 40)}' {why}. Correct it, or list the options with --option.")
        first, number, name = self.question.numbered_from, _whole_number(label), self._name(label)
        if name is None and number is not None and first is not None:
            numbered = self.options or options
            if not 0 <= number - first < len(numbered):
                raise ValueError(f"the label {label} is not from {first} to {first + len(numbered) - 1}. Correct it.")
            return numbered[number - first].key
        if key := match_key(name or label, options, self._key_type):
            return key
        if number is not None and name is None:
            if key := match_key(str(number), options, self._key_type):
                return key
            raise ValueError(f"the label {label} is not an option. Map numbers with `numbered_from` or `labels`.")
        for same in (str.strip, folded) if self.question.choices else ():
            if len(spelt_out := [option.key for option in options if same(option.description) == same(label)]) == 1:
                return spelt_out[0]
        hint = suggest(name or label, (option.key for option in options))
        raise ValueError(f"the label '{shorten(name or label, 40)}' is not an option. {hint}")

    def _choices(self, row: Mapping[str, Any]) -> tuple[Option, ...]:
        columns = self.question.choices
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
        # Rounding removes floating-point noise and nothing more.
        return round((value - lowest) / (highest - lowest) * (len(self.options) - 1), 12)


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
