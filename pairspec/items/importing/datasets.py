"""The rows of a labelled data set: a file, a folder, a name on the Hugging Face hub, or data in memory."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.files import MAX_FILE_BYTES, PathName, read_bytes
from pairspec.core.text import listing, shorten, suggest
from pairspec.items.formats.columns import Columns
from pairspec.items.formats.frames import frame_rows, is_frame, plain_rows
from pairspec.items.formats.rows import named_rows, read_rows
from pairspec.items.importing.table import DataSetPart, RawTable

HUB_PREFIX = "hf:"
IN_MEMORY = "<data>"
DataSource = PathName | Iterable[Any]
"""A path, dicts or a data frame."""


def source_name(source: DataSource) -> str:
    return fspath(source) if isinstance(source, str | PathLike) else IN_MEMORY


def is_data_set(name: str) -> bool:
    return name.startswith(HUB_PREFIX) or Path(name).is_dir()


def read_table(
    source: DataSource,
    columns: Columns,
    problems: list[Problem],
    subset: str | None = None,
    split: str | None = None,
    encoding: str | None = None,
) -> RawTable:
    name = source_name(source)
    path = Path(name)
    if is_data_set(name):
        splits = load_splits(name, subset, split)
        return split_table(name, splits[only_split(name, splits, split)], columns, DataSetPart(subset or ""))
    if subset or split:
        raise PairsError(f"{name} is one table, with no subsets or splits. Leave --subset and --split out.")
    if path.suffix.lower() == ".parquet":
        return _read_parquet(path, columns)
    if name == IN_MEMORY:
        records = records_in(source)
        rows = list(named_rows(enumerate(plain_rows(records), 1), name, problems, columns))
    else:
        rows = list(read_rows(path, problems, columns, encoding))
        records = [row for _, row in rows]
    if rows:
        _needed(dict.fromkeys(str(column) for record in records for column in record), columns, name)
    return RawTable(name, rows)


def records_in(source: Any) -> list[Any]:
    if is_frame(source):
        return frame_rows(source)
    several = isinstance(source, Iterable) and not isinstance(source, Mapping | bytes)
    records = list(source) if several else []
    if strays := [record for record in records if not isinstance(record, Mapping)] if several else [source]:
        shown = shorten(repr(strays[0]), 60)
        raise PairsError(f"Import takes one path, a list of dicts or a data frame, not {shown}. Correct it.")
    return records


def _needed(present: Iterable[str], columns: Columns, file: str) -> dict[str, str]:
    """Maps each column that the task uses to its spelling in the data. Raises if a required one is missing."""
    found = {columns.name(name): name for name in present}
    if missing := [name for name in columns.required if name not in found]:
        raise InputError(Problem(columns.explain_missing(missing, found), file))
    # If none matches, read them all, so that the error message can list them.
    return {name: found[name] for name in found if name in columns.known} or found


def _read_parquet(path: Path, columns: Columns) -> RawTable:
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
    return _table(str(path), records, needed, features)._replace(columns=file.schema_arrow.names)


def datasets_library() -> Any:
    try:
        import datasets
    except ImportError:
        raise PairsError(
            "Data sets need an extra. In the source folder of pairs, run `pip install '.[datasets]'`."
        ) from None
    return datasets


@contextmanager
def _loading(source: str) -> Iterator[Any]:
    datasets = datasets_library()
    try:
        yield datasets
    except Exception as error:  # The library has no one type for a bad name, a bad file or no network.
        reason = shorten(str(error), 300).rstrip(".")
        remedy = "Check the name, --subset and --split."
        if "gated" in str(error):
            remedy = "Accept its terms on the hub, and set HF_TOKEN."
        elif isinstance(error, ConnectionError):
            remedy = "Check the connection, or import a copy from a folder."
        raise PairsError(f"{source} cannot be loaded: {reason}. {remedy}") from None


def _is_saved(name: str) -> bool:
    return any(Path(name, marker).is_file() for marker in ("dataset_dict.json", "state.json"))


def subset_names(source: str) -> list[str]:
    """The data set's configurations, other than the default one."""
    name = source.removeprefix(HUB_PREFIX)
    with _loading(source) as datasets:
        names = [] if _is_saved(name) else datasets.get_dataset_config_names(name)
    return [each for each in names if each != "default"]


def load_splits(source: str, subset: str | None, split: str | None = None) -> Mapping[str, Any]:
    """The splits by name, or only `split` if it is given. A split that was saved alone is returned under `split`."""
    name = source.removeprefix(HUB_PREFIX)
    with _loading(source) as datasets:
        data = datasets.load_from_disk(name) if _is_saved(name) else datasets.load_dataset(name, subset, split=split)
    return data if isinstance(data, Mapping) else {split or "": data}


def only_split(source: str, splits: Mapping[str, Any], split: str | None) -> str:
    if split is None and len(splits) > 1:
        raise PairsError(f"{source} has the splits {listing(splits)}. Choose one with --split.")
    if split is not None and split not in splits:
        raise PairsError(f"{source} has no split '{split}'. {suggest(split, splits)}")
    return split or next(iter(splits))


def split_table(file: str, data: Any, columns: Columns, part: DataSetPart) -> RawTable:
    needed = _needed(data.column_names, columns, file)
    records = data.select_columns(list(needed.values())).to_list()
    return _table(file, records, needed, data.features.to_dict())._replace(part=part, columns=data.column_names)


def _label_names(features: Any, column: str) -> list[str]:
    """The class names of a column that holds a ClassLabel or a list of them."""
    with suppress(KeyError, TypeError, IndexError, AttributeError):
        feature = features[column]
        feature = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        return list(map(str, feature["names"]))
    return []


def _table(file: str, records: list[dict[str, Any]], needed: dict[str, str], features: Any) -> RawTable:
    rows = plain_rows([{name: record[column] for name, column in needed.items()} for record in records])
    return RawTable(file, list(enumerate(rows, 1)), {name: _label_names(features, own) for name, own in needed.items()})
