"""Reading an answers file as a run, and turning a run into the rows of such a file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from pairspec.core import cache
from pairspec.core.errors import InputError, Problem, collect
from pairspec.core.text import count, listing, shorten
from pairspec.items.answer_table import AnswerTable, TableBuilder, from_blocks, to_blocks
from pairspec.items.answers import Run
from pairspec.items.formats.answer_row import AMOUNTS, field_text, is_given, rescale, to_answer
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.rows import Row, read_rows
from pairspec.items.formats.shifted import shifted_ids
from pairspec.items.item import Item
from pairspec.items.item_list import ItemList

ANSWER_FIELDS = ("item_id", "key", "status", "probs", "model", *AMOUNTS, "packed", "detail", "input_digest")
ANSWER_COLUMNS = Columns(
    required=["item_id"],
    optional=ANSWER_FIELDS,
    texts=["item_id", "key", "model", "detail", "input_digest"],
    numbers=[*AMOUNTS, "probs"],
    remedy="Name the columns `item_id` and `key`.",
)


class _Read(NamedTuple):
    answers: AnswerTable
    unmatched: int
    notes: list[str]


def read_answers(
    path: Path,
    items: Sequence[Item],
    reported: Sequence[Item] = (),
    encoding: str | None = None,
    cache_folder: Path | None = None,
) -> tuple[Run, list[str]]:
    """The file's answers to `items`, which is the whole set, and notes for the user.

    The notes list the rows that were left out, and the items of `reported` that have no answer. A row with an
    `input_digest` answers every item that has that input, whatever its id. Other rows are matched by id.
    """
    whole = ItemList.of(items)

    def find() -> cache.Entry | None:
        is_large = len(whole) >= cache.FEWEST_ITEMS
        if cache_folder and is_large and whole.digest and (content := cache.content_of([path])):
            return cache.Entry.of(cache_folder, "answers", str(path), content, encoding, whole.digest)
        return None

    def restore(blocks: Iterator[bytes]) -> _Read:
        (table,), facts = from_blocks(blocks, whole.ids)
        return _Read(table, *facts)

    answers, unmatched, notes = cache.cached(
        find, lambda: _read(path, whole, encoding), lambda read: to_blocks(read[:1], read[1:]), restore
    )
    shown = AnswerTable.of(answers, ItemList.of(reported or whole).ids)
    if missing := list(compress(shown.ids, (~shown.asked).tolist())):
        notes.append(f"{path}: found no answer for {count(len(missing), 'item')}: {_some(missing)}.")
    return Run(name=path.stem, model=path.stem, answers=answers, unmatched=unmatched), notes


class _AnswersReader:
    """Matches the rows of one file to the items, and collects the ids that the notes will mention."""

    def __init__(self, items: ItemList) -> None:
        self._items, self._rows, self._answers = items, items.ids.rows, TableBuilder(items.ids)
        self.lines: list[int | None] = [None] * len(items)
        self.by_id_alone = [False] * len(items)
        self.has_answers = False
        self.unknown: list[str] = []
        self.changed: list[str] = []
        self.repeated: list[str] = []
        self.unreadable: list[str] = []
        self.rescaled: list[str] = []
        self._by_digest: dict[str, Row] = {}
        self._zero_or_one: list[int] = []
        self._keys_are_probabilities = False

    @cached_property
    def _digests(self) -> list[str]:
        """Computed only if the file has an `input_digest`."""
        return [item.digest for item in self._items]

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(self._digests)

    def read(self, line: int | None, row: dict[str, Any]) -> None:
        item_id, digest = field_text(row, "item_id"), field_text(row, "input_digest")
        if not item_id:
            raise ValueError("'item_id' is missing or empty. Give the id of the item that this answers.")
        self.has_answers = self.has_answers or "key" in row or "probs" in row or "status" in row
        at = self._rows.get(item_id)
        if digest and digest in self._uses:
            is_own = at is not None and self._digests[at] == digest
            if not is_own or self._uses[digest] > 1:  # Another item may need this row.
                self._by_digest.setdefault(digest, (line, row))
            if at is not None and is_own:
                self.take(at, line, row)
        elif at is None:
            self.unknown.append(item_id)
        elif digest:
            self.changed.append(item_id)
        else:
            self.by_id_alone[at] = True
            self.take(at, line, row)

    def found_by_digest(self) -> Iterator[tuple[int, Row]]:
        """The items that no row names by id, each with a row that answers the same input."""
        for at, digest in enumerate(self._digests if self._by_digest else ()):
            if digest in self._by_digest and self._answers.get(at) is None:
                yield at, self._by_digest[digest]

    def take(self, at: int, line: int | None, row: dict[str, Any]) -> None:
        item = self._items[at]
        answer = to_answer(row, item)
        if answer.probs and rescale(answer.probs, len(item.options)):
            self.rescaled.append(item.id)
        first = self._answers.get(at)
        if item.type == "noul" and answer.key and not is_given(row.get("probs")):
            self._keys_are_probabilities |= answer.probs is not None
            if first is None and field_text(row, "key") in ("0", "1"):
                self._zero_or_one.append(at)
        if first is None:
            self._answers[at], self.lines[at] = answer, line
            if answer.status == "unreadable" and not field_text(row, "status"):
                self.unreadable.append(f"{item.id} ({shorten(field_text(row, 'key'), 30) or 'empty'})")
        elif (first.status, first.key, first.probs) == (answer.status, answer.key, answer.probs):
            self.repeated.append(item.id)
        else:
            raise ValueError(f"'{item.id}' has different answers on lines {self.lines[at]} and {line}. Keep one.")

    def finish(self) -> AnswerTable:
        # In a column of P(yes), 0 and 1 are probabilities too.
        for at in self._zero_or_one if self._keys_are_probabilities else ():
            if answer := self._answers.get(at):
                self._answers[at] = replace(answer, probs={key: float(key == answer.key) for key in ("yes", "no")})
        return self._answers.finish()


def _read(path: Path, items: ItemList, encoding: str | None) -> _Read:
    reader, file = _AnswersReader(items), str(path)
    problems: list[Problem] = []
    for line, row in read_rows(path, problems, ANSWER_COLUMNS, encoding):
        try:
            reader.read(line, row)
        except ValueError as error:
            collect(problems, Problem(str(error), file, line))
    for at, (line, row) in () if problems else reader.found_by_digest():
        try:
            reader.take(at, line, row)
        except ValueError as error:
            collect(problems, Problem(str(error), file, line))
    if problems:
        raise InputError(problems)
    if not reader.has_answers:
        raise InputError(Problem("no answers found. Give each an `item_id`, and a `key` or `probs`.", file))
    answers, unknown, changed = reader.finish(), reader.unknown, reader.changed
    if not answers and changed:
        message = "every input, question or set of options has changed since these answers were given. Export new ones."
        raise InputError(Problem(message, file))
    if not answers:
        ids = f"It has {_some(unknown)}; the items have {_some(items.ids)}"
        raise InputError(Problem(f"no answer is for a known item. {ids}. Name the items that it answers.", file))
    keys = [key if by_id else "" for key, by_id in zip(answers.text_column("key"), reader.by_id_alone, strict=True)]
    if any(reader.by_id_alone) and (shifted := shifted_ids(items, keys, len(unknown))):
        message = (
            f"these answers do not fit the items: from '{shifted[0]}' on, they match the items from '{shifted[1]}' on. "
            "The ids have shifted since the file was written. Score it against the items that it was made for, or "
            "export the answers again."
        )
        raise InputError(Problem(message, file, reader.lines[items.ids.rows[shifted[0]]]))
    notes = [
        f"{file}: {sentence.format(count(len(ids), noun))}: {_some(ids)}."
        for ids, noun, sentence in [
            (unknown, "answer", "left out {} for unknown items"),
            (changed, "answer", "left out {} whose input has changed"),
            (reader.repeated, "repeated answer", "counted {} once"),
            (reader.unreadable, "answer", "counted {} naming no option as unreadable"),
            (reader.rescaled, "answer", "rescaled the probabilities of {}, which were far from summing to 1"),
        ]
        if ids
    ]
    return _Read(answers, len(unknown) + len(changed), notes)


def answer_rows(run: Run, items: Sequence[Item]) -> Iterator[dict[str, Any]]:
    """The run's answers to `items`, as rows that `read_answers` can read back."""
    for item in items:
        if answer := run.answers.get(item.id):
            row = {"item_id": item.id, "model": answer.served, "packed": answer.packed or None}
            row["input_digest"] = item.digest
            fields = {name: row[name] if name in row else getattr(answer, name) for name in ANSWER_FIELDS}
            yield {name: value for name, value in fields.items() if value is not None}


def _some(ids: list[str]) -> str:
    return listing([shorten(name) for name in ids[:5]] + ids[5:], 5)
