"""Rows from dicts and data frames. Frames are duck-typed, so that none of their libraries is imported."""

import datetime
import decimal
import math
from collections.abc import Mapping, Sequence
from typing import Any

from pairspec.core.errors import PairsError


def is_frame(given: Any) -> bool:
    return hasattr(given, "columns") and any(hasattr(given, name) for name in ("to_dicts", "to_pylist", "to_dict"))


def frame_rows(frame: Any) -> list[dict[Any, Any]]:
    """The rows of a polars, Arrow or pandas table, with NaN for every null, as pandas has it."""
    if convert := getattr(frame, "to_dicts", None) or getattr(frame, "to_pylist", None):
        rows = convert()
    elif len(set(frame.columns)) < len(frame.columns):
        raise PairsError("Two columns of the data frame have the same name. Rename one.")
    else:
        rows = frame.to_dict("records")
    return [{name: math.nan if value is None else value for name, value in row.items()} for row in rows]


def plain_rows(rows: Sequence[Mapping[Any, Any]]) -> list[dict[str, Any]]:
    """The rows with plain Python values. NaN means an empty cell, so its field is dropped."""
    # pandas turns an integer column into floats if a value is missing, so the label 1 would become '1.0'.
    gapped = {name for row in rows for name, value in row.items() if _is_gap(value)}
    return [
        {str(name): _plain(value, whole=name in gapped) for name, value in row.items() if not _is_gap(value)}
        for row in rows
    ]


def _is_gap(value: Any) -> bool:
    if type(value) is str:
        return False
    value = _from_numpy(value)
    return math.isnan(value) if isinstance(value, float) else type(value).__name__ in ("NAType", "NaTType")


def _from_numpy(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _plain(value: Any, whole: bool) -> Any:
    value = _from_numpy(value)
    if isinstance(value, list):
        return list(map(_from_numpy, value))
    if isinstance(value, datetime.date | datetime.time | decimal.Decimal):
        return str(value)
    return int(value) if whole and isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value
