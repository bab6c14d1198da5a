"""The rows of a labelled data set: a file, a folder, a name on the Hugging Face hub, or data in memory."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import MAX_FILE_BYTES, PathName, read_bytes
from pairspec.core.text import listing, shorten, suggest
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.frames import frame_rows, is_frame, plain_rows
from pairspec.items.formats.rows import named_rows, read_rows
from pairspec.items.importing.convert import Table

HUB_PREFIX = "hf:"
IN_MEMORY = "<data>"
DataSource = PathName | Iterable[Any]
"""A path, dicts or a data frame."""


def source_name(source: DataSource) -> str:
    return fspath(source) if isinstance(source, str | PathLike) else IN_MEMORY


def read_table(
    source: DataSource,
    columns: Columns,
    label: str,
    problems: list[Problem],
    subset: str | None = None,
    split: str | None = None,
    encoding: str | None = None,
) -> Table:
    name = source_name(source)
    path = Path(name)
    if name.startswith(HUB_PREFIX) or path.is_dir():
        return _read_data_set(name, columns, label, subset, split)
    if subset or split:
        raise PairsError(f"{name} is one table, with no subsets or splits. Leave --subset and --split out.")
    if path.suffix.lower() == ".parquet":
        return _read_parquet(path, columns, label)
    if name == IN_MEMORY:
        records = _records(source)
        rows = list(named_rows(enumerate(plain_rows(records), 1), name, problems, columns))
    else:
        rows = list(read_rows(path, problems, columns, encoding))
        records = [row for _, row in rows]
    if rows:
        _needed(dict.fromkeys(str(column) for record in records for column in record), columns, name)
    return Table(name, rows)


def _records(source: Any) -> list[Any]:
    if is_frame(source):
        return frame_rows(source)
    several = isinstance(source, Iterable) and not isinstance(source, Mapping | bytes)
    records = list(source) if several else []
    if strays := [record for record in records if not isinstance(record, Mapping)] if several else [source]:
        shown = shorten(repr(strays[0]), 60)
        raise PairsError(f"Import takes one path, a list of dicts or a data frame, not {shown}. Correct it.")
    return records


def _needed(present: Iterable[str], columns: Columns, file: str) -> dict[str, str]:
    """For each column that the task names, the data's own spelling; if it names none, for all."""
    found = {columns.name(name): name for name in present}
    if missing := [name for name in columns.required if name not in found]:
        raise InputError(Problem(columns.explain_missing(missing, found), file))
    return {name: found[name] for name in found if name in columns.known or not columns.required}


def _read_parquet(path: Path, columns: Columns, label: str) -> Table:
    try:
        import pyarrow.parquet
    except ImportError:
        raise PairsError(
            "Parquet needs an extra. In the source folder of pairs, run `pip install '.[parquet]'`."
        ) from None
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(read_bytes(path)))
        needed = _needed(file.schema_arrow.names, columns, str(path))
        records, size = [], 0
        for batch in file.iter_batches(batch_size=256, columns=list(needed.values())):
            size += batch.nbytes
            if size > MAX_FILE_BYTES:
                raise InputError(Problem("unpacks past the limit of 1 GiB. Split it into several.", str(path)))
            records += batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(Problem(f"not readable Parquet ({shorten(str(error))}). Save it again.", str(path))) from None
    features = {}
    with suppress(KeyError, TypeError, ValueError):
        features = json.loads(file.schema_arrow.metadata[b"huggingface"])["info"]["features"]
    return _table(str(path), records, needed, _label_names(features, needed.get(label, "")))


def _read_data_set(source: str, columns: Columns, label: str, subset: str | None, split: str | None) -> Table:
    try:
        import datasets
    except ImportError:
        raise PairsError(
            "Data sets need an extra. In the source folder of pairs, run `pip install '.[datasets]'`."
        ) from None
    name = source.removeprefix(HUB_PREFIX)
    try:
        if any(Path(name, marker).is_file() for marker in ("dataset_dict.json", "state.json")):
            data = datasets.load_from_disk(name)
        else:
            data = datasets.load_dataset(name, subset, split=split)
    except Exception as error:  # The library has no one type for a bad name, a bad file or no network.
        reason = shorten(str(error), 300).rstrip(".")
        raise PairsError(f"{source} cannot be loaded: {reason}. Check the name, --subset and --split.") from None
    if isinstance(data, Mapping):
        if split is None and len(data) > 1:
            raise PairsError(f"{source} has the splits {listing(data)}. Choose one with --split.")
        if split is not None and split not in data:
            raise PairsError(f"{source} has no split '{split}'. {suggest(split, data)}")
        data = data[split or next(iter(data))]
    needed = _needed(data.column_names, columns, source)
    records = data.select_columns(list(needed.values())).to_list()
    return _table(source, records, needed, _label_names(data.features.to_dict(), needed.get(label, "")))


def _label_names(features: Any, column: str) -> list[str]:
    """The names of a ClassLabel column, or of a list of them."""
    with suppress(KeyError, TypeError, IndexError, AttributeError):
        feature = features[column]
        feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        return list(map(str, feature["names"]))
    return []


def _table(file: str, records: list[dict[str, Any]], needed: dict[str, str], label_names: list[str]) -> Table:
    rows = plain_rows([{name: record[column] for name, column in needed.items()} for record in records])
    return Table(file, list(enumerate(rows, 1)), label_names)
