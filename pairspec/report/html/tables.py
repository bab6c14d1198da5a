"""How tables are laid out and shaded on the page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import ceil

from pairspec.report.document import Table
from pairspec.report.examples import COLUMNS

_RUN_COLUMNS = ("families", "difficulty", "edits", "edit_sizes")
"""The sections whose tables have a column of shares for each run."""
_MOST_RUNS_ACROSS = 7
_BASELINES = ("Majority", "Best guess")
_SHARE = re.compile(r"<?([\d.]+)%")


def _share(cell: str) -> float | None:
    found = _SHARE.fullmatch(cell)
    return float(found[1]) if found else None


def _first_run_column(table: Table) -> int:
    return 2 + sum(column in _BASELINES for column in table.columns[2:4])


def parts(key: str, table: Table) -> list[Table]:
    """The table, cut into several if it has more runs across than fit on a sheet of paper."""
    first, end = _first_run_column(table), len(table.columns)
    if not has_run_columns(key) or end - first <= _MOST_RUNS_ACROSS:
        return [table]
    step = ceil((end - first) / ceil((end - first) / _MOST_RUNS_ACROSS))
    return [
        replace(
            table,
            columns=table.columns[:first] + table.columns[start : start + step],
            rows=[row[:first] + row[start : start + step] for row in table.rows],
        )
        for start in range(first, end, step)
    ]


def lists_pairs(table: Table) -> bool:
    return table.columns == COLUMNS


def has_run_columns(key: str) -> bool:
    return key in _RUN_COLUMNS


def has_baseline(key: str, table: Table) -> bool:
    return key in _RUN_COLUMNS and _first_run_column(table) > 2


def cells(key: str, table: Table, row: list[str]) -> Iterator[tuple[str, str, str]]:
    """The text, class and style of each cell after the row's heading."""
    first_run = _first_run_column(table) if has_run_columns(key) else len(row)
    for at, cell in enumerate(row[1:], 1):
        if at in table.text_columns:
            yield cell, "text", ""
        elif at >= first_run and (share := _share(cell)) is not None:
            if has_baseline(key, table):
                yield cell, "share bar", f"--share:{share}%;--baseline:{_share(row[first_run - 1])}%"
            else:
                yield cell, "share", f"--share:{share}%"
        elif key == "answers" and (share := _share(cell)) is not None and share < 100:
            yield cell, "share", f"--share:{share}%"
        else:
            yield cell, "significant" if cell.endswith("*") else "", ""


def lowest_recall(table: Table) -> str:
    """A line that tells whether a folded table of answers is worth opening."""
    at = table.columns.index("Recall")
    shares = [(share, row) for row in table.rows if (share := _share(row[at])) is not None]
    share, row = min(shares, key=lambda found: found[0])
    if share == 100:
        return "Recall is 100.0% throughout"
    return f"Lowest recall: {row[at]} on {row[0]}" + (f", by {row[1]}" if table.columns[1] == "Run" else "")
