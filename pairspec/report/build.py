"""From items and answers to a report."""

from collections import Counter
from collections.abc import Sequence

from pairspec.items.answers import Evidence
from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.report.measure import Measurer
from pairspec.report.model import Report
from pairspec.report.sheet import Marks, Sheet

MAX_BINS = 1000


def build_report(
    items: Sequence[Item],
    evidence: Evidence,
    *,
    bins: int = 15,
    by: Sequence[str] = (),
    whole_set: Sequence[Item] = (),
) -> Report:
    """Score the runs on `items`; answers to other items are ignored.

    Where `items` is a split or a sample, `whole_set` lets yes-or-no thresholds be tuned on all the dev items.
    """
    if not 1 <= bins <= MAX_BINS:
        raise PairsError(f"Calibration cannot use {bins} bins. Give a number from 1 to {MAX_BINS:,}.")
    for name, times in Counter(run.name for run in evidence.runs).items():
        if times > 1:
            raise PairsError(f"{times} runs are named '{name}'. Rename an answers file, or name the model once.")
    sheet = Sheet(items)
    measurer = Measurer(sheet, bins=bins, by=by, whole_set=whole_set)
    marks = {run.name: Marks(sheet, run.answers) for run in evidence.runs}
    return Report(sheet, marks, [measurer.measure(run, marks[run.name]) for run in evidence.runs], evidence, bins)
