"""One run's answers as numpy columns, which take a fifth of the memory of `Answer`s and are faster to score."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, repeat
from operator import attrgetter
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from pairspec.items.answers import Answer
from pairspec.items.item_list import Ids

_TEXTS = ("status", "key", "served", "detail")
_NUMBERS = ("mass", "latency_ms", "input_tokens", "output_tokens", "cost_usd", "at", "call")
_NO_STATUS: Any = None
_NEVER_ASKED = Answer(status=_NO_STATUS)
_NO_PROBS: dict[str, float] = {}
_CHUNK = 4096


@dataclass(frozen=True, eq=False, repr=False)
class AnswerTable(Mapping[str, Answer]):
    """One row for each of `ids`. An item that was never asked has the status None, and is not in the mapping."""

    ids: Ids
    texts: list[str | None]
    """The distinct texts, starting with None. A text column holds indexes into this list, called codes."""
    columns: dict[str, NDArray[Any]]
    """One column for each field of `Answer`. Unknown numbers are NaN. `probs` counts each row's probabilities."""
    prob_keys: NDArray[Any]
    prob_values: NDArray[np.float64]
    """The probabilities of all the rows, concatenated. `prob_keys` has the code of each one's option."""

    @classmethod
    def of(cls, answers: Mapping[str, Answer], ids: Ids | None = None) -> "AnswerTable":
        """The answers as a table. If `ids` is given, its rows are those items, in that order."""
        if not isinstance(answers, AnswerTable):
            ids = Ids(answers) if ids is None else ids
            return cls.from_rows(ids, list(map(answers.get, ids)))
        if ids is None or ids is answers.ids or ids == answers.ids:
            return answers
        return answers.take(ids, np.fromiter(map(answers.ids.rows.get, ids, repeat(-1)), np.int64, len(ids)))

    @classmethod
    def from_rows(cls, ids: Ids, rows: Sequence[Answer | None]) -> "AnswerTable":
        answers = [row or _NEVER_ASKED for row in rows]
        codes: dict[str | None, int] = {None: 0}

        def encoded(values: Iterable[str | None]) -> NDArray[Any]:
            values = list(values)
            for value in dict.fromkeys(values):
                codes.setdefault(value, len(codes))
            return np.fromiter(map(codes.__getitem__, values), np.min_scalar_type(len(codes)), len(values))

        probs = [answer.probs or _NO_PROBS for answer in answers]
        columns = {name: encoded(map(attrgetter(name), answers)) for name in _TEXTS}
        columns |= {name: np.array(list(map(attrgetter(name), answers)), float) for name in _NUMBERS}
        columns["packed"] = np.array([answer.packed for answer in answers], bool)
        columns["probs"] = np.fromiter(map(len, probs), np.int32, len(probs))
        keys = encoded(chain.from_iterable(probs))
        values = np.fromiter(chain.from_iterable(map(dict.values, probs)), float, len(keys))
        return cls(ids, list(codes), columns, keys, values)

    def take(self, ids: Ids, rows: NDArray[np.int64]) -> "AnswerTable":
        """A table of these rows, under new ids. The index -1 gives the row of an item that was never asked."""
        columns = {
            name: np.append(column, np.array(np.nan if name in _NUMBERS else 0, column.dtype))[rows]
            for name, column in self.columns.items()
        }
        counts = columns["probs"]
        listed = np.repeat(self._starts[rows] - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        return AnswerTable(ids, self.texts, columns, self.prob_keys[listed], self.prob_values[listed])

    def with_column(self, name: str, column: NDArray[Any]) -> "AnswerTable":
        return replace(self, columns=self.columns | {name: column})

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return np.append(0, self.columns["probs"].cumsum())

    @cached_property
    def asked(self) -> NDArray[np.bool_]:
        return self.has("status")

    def has(self, name: str) -> NDArray[np.bool_]:
        """Whether each row has a value in that column."""
        column = self.columns[name]
        return np.asarray(~np.isnan(column) if name in _NUMBERS else column != 0)

    def code(self, text: str | None) -> int:
        """The text's code, or -1 if the table does not hold it."""
        return self._codes.get(text, -1)

    @cached_property
    def _codes(self) -> dict[str | None, int]:
        return {text: code for code, text in enumerate(self.texts)}

    def holds(self, name: str, text: str) -> NDArray[np.bool_]:
        return np.asarray(self.columns[name] == self.code(text))

    def text_column(self, name: str) -> list[str | None]:
        return list(map(self.texts.__getitem__, self.columns[name].tolist()))

    def distinct(self, name: str) -> list[str]:
        """The distinct texts in a column."""
        used = np.flatnonzero(np.bincount(self.columns[name])).tolist()
        return [text for code in used if (text := self.texts[code]) is not None]

    def sum_of_probs(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """Sum `values`, which are aligned with `prob_values`, within each row."""
        rows = self.beside_probs(np.arange(len(self.ids)))
        return np.bincount(rows, values, len(self.ids)).astype(float, copy=False)

    def beside_probs(self, column: NDArray[Any]) -> NDArray[Any]:
        """Align a column with `prob_values`, by repeating each row's value once for each of its probabilities."""
        return np.repeat(column, self.columns["probs"])

    def probability_of(self, keys: NDArray[Any], unlisted: float | NDArray[np.float64]) -> NDArray[np.float64]:
        """Each row's probability for its code in `keys`, or `unlisted` if it lists none. NaN without probabilities."""
        matches = self.prob_keys == self.beside_probs(keys)
        listed = np.where(self.sum_of_probs(matches), self.sum_of_probs(self.prob_values * matches), unlisted)
        return np.where(self.has("probs"), listed, np.nan)

    def row(self, at: int) -> Answer:
        """One row as an `Answer`. Its status is None if the item was never asked."""
        fields = {name: column.item(at) for name, column in self.columns.items()}
        for name in _TEXTS:
            fields[name] = self.texts[fields[name]]
        for name in _NUMBERS:
            if fields[name] != fields[name]:
                fields[name] = None
        listed = slice(start := self._starts.item(at), start + fields["probs"])
        keys = map(self.texts.__getitem__, self.prob_keys[listed].tolist())
        fields["probs"] = dict(zip(keys, self.prob_values[listed].tolist(), strict=True)) or None
        fields["call"] = fields["call"] and int(fields["call"])
        return Answer(**fields)

    def first(self, among: NDArray[np.bool_]) -> tuple[str, Answer]:
        """The id and the answer of the first row that is true in `among`."""
        at = int(among.argmax())
        return self.ids[at], self.row(at)

    def __getitem__(self, id: str) -> Answer:
        if not self.asked[at := self.ids.rows[id]]:
            raise KeyError(id)
        return self.row(at)

    def __contains__(self, id: object) -> bool:
        return id in self.ids.rows and bool(self.asked[self.ids.rows[str(id)]])

    def __iter__(self) -> Iterator[str]:
        return compress(self.ids, self.asked.tolist())

    def __len__(self) -> int:
        return int(self.asked.sum())

    def __repr__(self) -> str:
        return f"<{len(self):,} answers>"


class TableBuilder:
    """Builds a table from answers in any order. It converts them to columns in chunks, to save memory."""

    def __init__(self, ids: Ids) -> None:
        self._ids = ids
        self._places = array("q", [-1]) * len(ids)
        """For each row, the index of its answer in the order of adding; -1 if it has none."""
        self._chunks: list[AnswerTable] = []
        self._newest: list[Answer] = []

    def __setitem__(self, row: int, answer: Answer) -> None:
        if len(self._newest) == _CHUNK:
            self._close_chunk()
        self._places[row] = len(self._chunks) * _CHUNK + len(self._newest)
        self._newest.append(answer)

    def get(self, row: int) -> Answer | None:
        if self._places[row] < 0:
            return None
        chunk, at = divmod(self._places[row], _CHUNK)
        return self._chunks[chunk].row(at) if chunk < len(self._chunks) else self._newest[at]

    def _close_chunk(self) -> None:
        self._chunks.append(AnswerTable.from_rows(Ids(), self._newest))
        self._newest = []

    def finish(self) -> AnswerTable:
        self._close_chunk()
        whole, self._chunks = stacked(self._chunks), []
        return whole.take(self._ids, np.array(self._places))


def stacked(tables: Sequence[AnswerTable]) -> AnswerTable:
    """The rows of all the tables, one table after another and without ids."""
    codes: dict[str | None, int] = {}
    recodings = [[codes.setdefault(text, len(codes)) for text in table.texts] for table in tables]
    parts: dict[str, list[NDArray[Any]]] = {}
    for table, recoding in zip(tables, recodings, strict=True):
        shared = np.array(recoding, np.min_scalar_type(len(codes)))
        for name, column in (table.columns | {"keys": table.prob_keys, "values": table.prob_values}).items():
            parts.setdefault(name, []).append(shared[column] if name in (*_TEXTS, "keys") else column)
    columns = {name: np.concatenate(each) for name, each in parts.items()}
    keys, values = columns.pop("keys"), columns.pop("values")
    return AnswerTable(Ids(), list(codes), columns, keys, values)


def to_blocks(tables: Sequence[AnswerTable], facts: Any = None) -> Iterator[bytes]:
    """Serialise tables for the cache, with any JSON value as `facts`. Ids are not stored: the items supply them."""
    yield orjson.dumps(facts)
    for table in tables:
        arrays = [*table.columns.values(), table.prob_keys, table.prob_values]
        yield orjson.dumps([table.texts, list(table.columns), [each.dtype.str for each in arrays]])
        yield from (each.tobytes() for each in arrays)


def from_blocks(blocks: Iterator[bytes], ids: Ids) -> tuple[list[AnswerTable], Any]:
    facts, tables = orjson.loads(next(blocks)), []
    for header in blocks:
        texts, names, types = orjson.loads(header)
        *columns, keys, values = [np.frombuffer(next(blocks), dtype) for dtype in types]
        tables.append(AnswerTable(ids, texts, dict(zip(names, columns, strict=True)), keys, values))
    return tables, facts
