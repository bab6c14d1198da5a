"""Items and other flat rows, in the format of the file's extension."""

import csv
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import orjson

from pairspec.core.errors import PairsError
from pairspec.core.files import replacing
from pairspec.core.yamlfile import plain_value
from pairspec.core.yamlwrite import yaml_pieces
from pairspec.items.formats.cells import to_cell
from pairspec.items.formats.columns import ITEM_COLUMNS, Columns
from pairspec.items.formats.record import FIELDS, to_row
from pairspec.items.formats.rows import JSON_LINES_SUFFIXES, SUFFIXES, TABLE_SUFFIXES, YAML_SUFFIXES
from pairspec.items.formats.tables import CONTINUED
from pairspec.items.formats.yaml_items import items_to_yaml
from pairspec.items.item import Item


def check_format(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise PairsError(f"{path}: this file extension is not supported. Use one of {', '.join(SUFFIXES)}.")


def write_items(items: Sequence[Item], path: Path) -> None:
    """Write a file that loads back to equal items."""
    if path.suffix.lower() in YAML_SUFFIXES:
        _write_pieces(items_to_yaml(items), path)
    else:
        write_rows(map(to_row, items), path, FIELDS, ITEM_COLUMNS)


def write_rows(rows: Iterable[dict[str, Any]], path: Path, order: Sequence[str], columns: Columns) -> None:
    """Write rows so that `read_rows` reads them back with the same `columns`. In a table, `order` comes first."""
    check_format(path)
    suffix = path.suffix.lower()
    if suffix in YAML_SUFFIXES:
        _write_pieces(yaml_pieces({}, "items", rows), path)
    elif suffix == ".xlsx":
        from pairspec.items.formats.workbook import write_workbook

        write_workbook(_table(list(rows), order, columns), path)
    elif suffix in TABLE_SUFFIXES:
        _write_delimited(_table(list(rows), order, columns), path)
    else:
        with replacing(path) as scratch, scratch.open("wb") as file:
            if suffix in JSON_LINES_SUFFIXES:
                file.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
            else:
                file.write(b"[")
                file.writelines((b",\n" if at else b"\n") + orjson.dumps(row) for at, row in enumerate(rows))
                file.write(b"\n]\n")


def _write_pieces(pieces: Iterable[str], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


def _table(rows: list[dict[str, Any]], order: Sequence[str], columns: Columns) -> list[list[str]]:
    present = dict.fromkeys(name for row in rows for name in row)
    names = [name for name in dict.fromkeys([*order, *present]) if name in present]
    for name in {"", CONTINUED}.intersection(names):
        raise PairsError(f"A table cannot have a column named '{name}'. Rename the field, or write .jsonl.")
    text_cell = lru_cache(maxsize=4096)(_text_cell)
    writers = [(name, text_cell if name in columns.texts else to_cell) for name in names]
    body = [[cell(row[name]) if name in row else "" for name, cell in writers] for row in rows]
    return [list(map(to_cell, names)), *body]


def _text_cell(value: str) -> str:
    """In a text column, `7` or `true` is read back as text anyway, so it needs no leading apostrophe."""
    return value if isinstance(plain_value(value), int | float) else to_cell(value)


def _write_delimited(table: list[list[str]], path: Path) -> None:
    is_csv = path.suffix.lower() == ".csv"
    # Without a byte-order mark, Excel reads CSV in the local code page.
    marked = is_csv and not all(cell.isascii() for cells in table for cell in cells)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig" if marked else "utf-8", newline="") as file:
        # Quoting every cell keeps it whole in a spreadsheet that also splits on other separators.
        csv.writer(file, delimiter="," if is_csv else "\t", quoting=csv.QUOTE_ALL).writerows(table)
