"""One row for each data set of a benchmark, with the published figures beside it."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from pairspec.analysis.benchmark import HEADLINES, Benchmark, DataSet, DataSetScore
from pairspec.core.text import count, listing
from pairspec.core.yamlfile import read_yaml
from pairspec.report import numbers as write
from pairspec.report.document import Block, Note, table

_KINDS = {"choice": "choice", "yes_no": "yes or no", "multi_label": "multi-label"}
_SPELT_OUT = {
    "mean_balanced_accuracy": "Bal. acc. is balanced accuracy, averaged over sources.",
    "spearman": "Rho is Spearman's correlation.",
    "spearman_in_groups": "Group rho is Spearman's correlation within each document, averaged.",
}
_OTHER_WORDING = (
    "* Published by Deusser, Sparrenberg and Sifa (arXiv:2609.37647). Their runs were made with other wording in the "
    "prompts, and on the whole of each test split. A run here should come near these figures, but will not equal them."
)


@cache
def _study() -> Any:
    return read_yaml(Path(__file__).with_name("published.yaml"))


def _published(data_set: DataSet) -> dict[str, Any] | None:
    given = _study()["data_sets"].get(data_set.name)
    if given is None or given["metric"] != data_set.metric:
        return None
    values = dict(zip(map(str.lower, _study()["models"]), given["values"], strict=True))
    return {"examples": given["examples"], **values, "jev_ci": list(given["jev_ci"]), "other_wording": True}


def _in_order(benchmark: Benchmark) -> list[DataSet]:
    """The study's data sets in its order, then any others."""
    places = {name: at for at, name in enumerate(_study()["data_sets"])}
    return sorted(benchmark.data_sets, key=lambda each: (places.get(each.name, len(places)), each.name))


def benchmark_content(benchmark: Benchmark) -> dict[str, Any] | None:
    if not benchmark.data_sets:
        return None
    rows = [asdict(each) | {"published": _published(each)} for each in _in_order(benchmark)]
    return {"data_sets": rows, "pooled_calibration": benchmark.pooled}


def benchmark_blocks(benchmark: Benchmark, full: bool) -> list[Block]:
    runs = list(dict.fromkeys(run for each in benchmark.data_sets for run, own in each.runs.items() if own.items))
    if not runs:
        return []
    data_sets, models = _in_order(benchmark), _study()["models"]
    marked = [f"{model}*" for model in models]
    rows, partial = [], []
    for each in data_sets:
        published = _published(each) or {}
        theirs = [_figure(published.get(model.lower())) for model in models]
        own = [_with_interval(each.runs[run]) for run in runs]
        rows.append([each.name, HEADLINES[each.metric].title, write.whole(each.examples), *own, *theirs])
        partial += [
            f"{run} on {each.name} ({used:,} of {count(each.items, 'item')})"
            for run, score in each.runs.items()
            if 0 < (used := score.items - score.left_out) < each.items
        ]
    blocks: list[Block] = [table(["Data set", "Metric", "Rows", *runs, *marked], rows, (0, 1))]
    notes = ["In brackets: the 95% interval."]
    notes += dict.fromkeys(_SPELT_OUT[each.metric] for each in data_sets if each.metric in _SPELT_OUT)
    notes += [f"Scored on only part of the data set: {listing(partial, 6)}."] * bool(partial)
    cited = any(map(_published, data_sets))
    blocks.append(Note(" ".join(notes + [_OTHER_WORDING] * cited)))
    if full and (details := _details(data_sets)):
        columns = ["Data set", "Run", "ECE", "Mean AUROC", "Mean AUPRC", "In scope"]
        blocks.append(table(columns, details, (0, 1), "Other figures; the means are over labels"))
    if pools := _pools(benchmark, cited):
        columns = ["Questions", "Run", "Data sets", "Answers", "ECE", *marked]
        blocks.append(table(columns, pools, (0, 1), "Calibration, pooled over data sets"))
        blocks += [Note("The published figures pool 22, 8 and 3 whole data sets.")] * cited
    return blocks


def _figure(value: float | None) -> str:
    """The leading zero is dropped, so that a row fits a terminal."""
    return write.decimal(value).replace("0.", ".", 1)


def _with_interval(score: DataSetScore) -> str:
    if score.ci is None:
        return _figure(score.value)
    low, high = map(_figure, score.ci)
    return f"{_figure(score.value)} ({low}{' to ' if score.ci[0] < 0 else '-'}{high})"


def _details(data_sets: list[DataSet]) -> list[list[str]]:
    return [
        [each.name, run, *map(_figure, figures)]
        for each in data_sets
        for run, own in each.runs.items()
        if set(figures := (own.ece, own.mean_auroc, own.mean_auprc, own.in_scope_accuracy)) != {None}
    ]


def _pools(benchmark: Benchmark, cited: bool) -> list[list[str]]:
    return [
        [
            title,
            run,
            write.whole(pool.data_sets),
            write.whole(pool.items),
            _figure(pool.ece),
            *(_figure(ece if cited else None) for ece in _study()["pooled_ece"][kind]),
        ]
        for kind, title in _KINDS.items()
        for run, pools in benchmark.pooled.items()
        if (pool := pools.get(kind))
    ]
