"""Predictions made elsewhere as a run, and a run as rows that read back."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from pairspec.core import cache
from pairspec.core.errors import InputError, Problem, collect
from pairspec.core.text import count, listing, shorten
from pairspec.items.answer_table import AnswerTable, from_blocks, to_blocks
from pairspec.items.answers import Answer, Run
from pairspec.items.formats.answer_row import AMOUNTS, field_text, is_given, rescale, to_answer
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.rows import read_rows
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
    """The file's answers to `items` (the whole set), and notes on what was left out or, of `reported`, is missing.

    A row with an `input_digest` answers the items that have that input, whatever their ids. Any other goes by its id.
    """
    whole = ItemList.of(items)

    def find() -> cache.Entry | None:
        if cache_folder and whole.cache_digest and (content := cache.content_of([path])):
            return cache.Entry.of(cache_folder, "answers", str(path), content, encoding, whole.cache_digest)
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


def _read(path: Path, items: ItemList, encoding: str | None) -> _Read:
    matcher, file = _Matcher(items), str(path)
    problems: list[Problem] = []
    answers: dict[str, Answer] = {}
    lines: dict[str, int | None] = {}
    by_digest: dict[str, tuple[int | None, dict[str, Any]]] = {}
    by_id_alone: set[str] = set()
    unknown, changed, repeated, unreadable, rescaled = [], [], [], [], []
    zero_or_one: list[Answer] = []
    answered = keys_are_probabilities = False

    def take(item: Item, line: int | None, row: dict[str, Any]) -> None:
        nonlocal keys_are_probabilities
        answer = to_answer(row, item)
        if answer.probs and rescale(answer.probs, len(item.options)):
            rescaled.append(item.id)
        if item.type == "noul" and answer.key and not is_given(row.get("probs")):
            keys_are_probabilities |= answer.probs is not None
            zero_or_one.extend([answer] if field_text(row, "key") in ("0", "1") else [])
        if (first := answers.get(item.id)) is None:
            answers[item.id], lines[item.id] = answer, line
            if answer.status == "unreadable" and not field_text(row, "status"):
                unreadable.append(f"{item.id} ({shorten(field_text(row, 'key'), 30) or 'empty'})")
        elif (first.status, first.key, first.probs) == (answer.status, answer.key, answer.probs):
            repeated.append(item.id)
        else:
            raise ValueError(f"'{item.id}' has different answers on lines {lines[item.id]} and {line}. Keep one.")

    for line, row in read_rows(path, problems, ANSWER_COLUMNS, encoding):
        try:
            item_id, digest = field_text(row, "item_id"), field_text(row, "input_digest")
            if not item_id:
                raise ValueError("'item_id' is missing or empty. Give the id of the item that this answers.")
            answered = answered or "key" in row or "probs" in row or "status" in row
            item = matcher.by_id.get(item_id)
            if digest and digest in matcher.digests:
                by_digest.setdefault(digest, (line, row))
                if item and matcher.digest_of[item_id] == digest:
                    take(item, line, row)
            elif item is None:
                unknown.append(item_id)
            elif digest:
                changed.append(item_id)
            else:
                by_id_alone.add(item_id)
                take(item, line, row)
        except ValueError as error:
            collect(problems, Problem(str(error), file, line))
    for item in items if by_digest and not problems else ():
        if item.id not in answers and (found := by_digest.get(matcher.digest_of[item.id])):
            try:
                take(item, *found)
            except ValueError as error:
                collect(problems, Problem(str(error), file, found[0]))
    if problems:
        raise InputError(problems)
    if not answered:
        raise InputError(Problem("no answers found. Give each an `item_id`, and a `key` or `probs`.", file))
    if not answers and changed:
        message = "every input, question or set of options has changed since these answers were given. Export new ones."
        raise InputError(Problem(message, file))
    if not answers:
        ids = f"It has {_some(unknown)}; the items have {_some(list(matcher.by_id))}"
        raise InputError(Problem(f"no answer is for a known item. {ids}. Name the items that it answers.", file))
    if shifted := shifted_ids(items, {id: answers[id].key for id in by_id_alone}, len(unknown)):
        message = (
            f"these answers do not fit the items: that of '{shifted[0]}' and those after it fit '{shifted[1]}' and "
            "those after it. The ids have moved since the file was written. Report it on the items that it was made "
            "for, or export the answers again."
        )
        raise InputError(Problem(message, file, lines[shifted[0]]))
    for answer in zero_or_one if keys_are_probabilities else []:
        answer.probs = {key: float(key == answer.key) for key in ("yes", "no")}
    notes = [
        f"{file}: {sentence.format(count(len(ids), noun))}: {_some(ids)}."
        for ids, noun, sentence in [
            (unknown, "answer", "left out {} for unknown items"),
            (changed, "answer", "left out {} whose input has changed"),
            (repeated, "repeated answer", "counted {} once"),
            (unreadable, "answer", "counted {} naming no option as unreadable"),
            (rescaled, "answer", "rescaled the probabilities of {}, which were far from summing to 1"),
        ]
        if ids
    ]
    return _Read(AnswerTable.of(answers, items.ids), len(unknown) + len(changed), notes)


class _Matcher:
    """Digests are worked out only for a file that has some."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.by_id = {item.id: item for item in items}

    @cached_property
    def digest_of(self) -> dict[str, str]:
        return {id: item.digest for id, item in self.by_id.items()}

    @cached_property
    def digests(self) -> set[str]:
        return set(self.digest_of.values())


def answer_rows(run: Run, items: Sequence[Item]) -> Iterator[dict[str, Any]]:
    """The run's answers to `items`, as `read_answers` takes them."""
    for item in items:
        if answer := run.answers.get(item.id):
            row = {"item_id": item.id, "model": answer.served, "packed": answer.packed or None}
            row["input_digest"] = item.digest
            fields = {name: row[name] if name in row else getattr(answer, name) for name in ANSWER_FIELDS}
            yield {name: value for name, value in fields.items() if value is not None}


def _some(ids: list[str]) -> str:
    return listing([shorten(name) for name in ids[:5]] + ids[5:], 5)
