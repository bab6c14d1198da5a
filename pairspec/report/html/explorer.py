"""The data behind the report's examples: every item with every run's answer, as compact JSON.

`ReportData` in data.js describes it. Items are referred to by position: first the scored ones, then those that were
chosen for failing a model.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from pairspec.analysis import slices
from pairspec.analysis.results import ItemTable, Results, encode
from pairspec.analysis.scoring import Scoring
from pairspec.analysis.thresholds import THRESHOLDS
from pairspec.analysis.weakest import TEMPLATE_FIELDS, edit_kinds, extra_values
from pairspec.items.answer_table import stacked
from pairspec.items.item import Item
from pairspec.items.keys import right_keys
from pairspec.report.breakdowns import EDIT_SIZE
from pairspec.report.html.shared import input_data
from pairspec.report.summary import Summary

_SCALE = 10_000
"""Probabilities are whole ten-thousandths, rounded down, so that comparing one with a threshold is exact."""
_ALL = 0.9995
"""If the listed probabilities add up to more than this, an option that is not listed is taken to have none."""


def explorer_data(report: Summary, start: str) -> dict[str, Any]:
    """`start` is the query of the view that the page opens with."""
    scorings = [report.scoring, *([report.found] if report.found and not report.only_found else [])]
    tables = [scoring.table for scoring in scorings]
    items = [item for table in tables for item in table.items]
    judged = {run.name for run in report.contenders}
    runs = []
    for run in report.ranked:
        results = [run.results, *([run.on_found.results] if run.on_found else [])][: len(tables)]
        if any(each.asked.any() for each in results):
            is_judged = run.name in judged if judged else not run.baseline or all(r.baseline for r in report.runs)
            runs.append({"name": run.name, "judged": is_judged, **_answers(results, items)})
    return {
        "start": start,
        "scale": _SCALE,
        "thresholds": [0, *THRESHOLDS.tolist()],
        "ids": [item.id for item in items],
        "weight": np.concatenate([table.distinct.astype(int) + table.counted for table in tables]).tolist(),
        "question": _column((item.question, _options(item)) for item in items),
        "rights": _column(tuple(right_keys(item)) if item.extra else (item.gold,) * bool(item.gold) for item in items),
        "family": _column(item.family for item in items),
        "kind": _column(kind for table in tables for kind in edit_kinds(table)),
        "fields": _fields(report, scorings, items),
        "cases": list(_cases(report, tables)),
        "runs": runs,
    }


def _options(item: Item) -> tuple[tuple[str, str], ...]:
    return item.options if item.ordered else tuple(sorted(item.options))


def _column(values: Iterable[Hashable]) -> dict[str, Any]:
    """The distinct values, and for each item the index of its own."""
    codes, distinct = encode(values)
    return {"codes": codes.tolist(), "values": distinct}


def _fields(report: Summary, scorings: Sequence[Scoring], items: Sequence[Item]) -> dict[str, Any]:
    def parts(slicings: Iterable[slices.Slicing | None]) -> list[str | None]:
        named = [slicing.names[at] for slicing in slicings if slicing for at in slicing.part.tolist()]
        return named + [None] * (len(items) - len(named))

    extras = {name for item in items for name in item.extra}
    fields = {name: extra_values(items, name) for name in (*TEMPLATE_FIELDS, "name_group") if name in extras}
    fields["difficulty"] = [item.difficulty for item in items]
    fields[EDIT_SIZE] = parts([slices.by_edit_size(report.table, (edit.size for edit in report.edits.values()))])
    fields |= {name: parts(scoring.fields[name] for scoring in scorings) for name in report.scoring.fields}
    return {name: _column(values) for name, values in fields.items() if any(values)}


def _cases(report: Summary, tables: Sequence[ItemTable]) -> Iterator[dict[str, Any]]:
    offset = 0
    for table in tables:
        places: dict[tuple[bool, str], list[int]] = {}
        for at, item in enumerate(table.items):
            places.setdefault((item.pair_id is None, item.pair_id or item.id), []).append(at)
        for halves in places.values():
            first, paired = table.items[halves[0]], len(halves) == 2
            states = [table.items[at].state for at in halves]
            case = {
                "id": first.pair_id if paired else first.id,
                "type": first.expect if paired else "single",
                "items": [at + offset for at in halves],
                "input": input_data(*states, edit=report.edits.get(first.pair_id or "")),
            }
            marks = {"found": offset > 0, "draft": first.pair_id in report.draft_pairs}
            yield case | {name: True for name, is_set in marks.items() if is_set}
        offset += len(table.items)


def _answers(results: Sequence[Results], items: Sequence[Item]) -> dict[str, Any]:
    asked, usable, right, confidence = (
        np.concatenate([getattr(each, name) for each in results]) for name in ("asked", "usable", "right", "confidence")
    )
    labelled = np.array([bool(item.gold) for item in items])
    outcomes = np.select([~asked, right, ~usable, labelled], ["n", "r", "u", "w"], "a")
    answers = stacked([each.answers for each in results])
    keys, statuses = answers.text_column("key"), answers.text_column("status")
    said = [key or f"({status or 'not asked'})" for key, status in zip(keys, statuses, strict=True)]
    rated = ~np.isnan(confidence)
    # The right answer's probability is left out where it equals the confidence: it was given, and no other is right.
    several = np.array(["also_right" in item.extra for item in items])
    right_answer = {}
    for at in np.flatnonzero(rated & labelled & (~right | several)).tolist():
        probs = answers.row(at).probs or {}
        listed = [probs[key] for key in set(right_keys(items[at])) if key in probs]
        right_answer[at] = int(min(sum(listed), 1) * _SCALE + 1e-6) if listed or sum(probs.values()) > _ALL else -1
    return {
        "outcomes": "".join(outcomes.tolist()),
        "said": _column(said),
        "confidence": np.where(rated, confidence * _SCALE + 1e-6, -1).astype(int).tolist() if rated.any() else [],
        "rightAnswer": right_answer,
    }
