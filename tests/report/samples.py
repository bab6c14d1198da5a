"""Small item sets and runs whose figures can be worked out by hand."""

import json
from pathlib import Path

from pairspec.analysis.scoring import Scoring
from pairspec.items.answers import Answer, Run, RunSet
from pairspec.items.formats.record import to_row
from pairspec.items.item import Item, Option
from pairspec.report.model import Report

OPTIONS = tuple(map(Option, ["refund", "deny", "escalate", "wait"]))


def make_pairs(count, start=0, **fields):
    return [
        Item(
            **{
                "id": f"p{number}{half}",
                "pair_id": f"p{number}",
                "state": f"Order {number} came back on day {day}.",
                "question": "What now?",
                "options": OPTIONS,
                "gold": gold,
            }
            | fields
        )
        for number in range(start, start + count)
        for half, day, gold in (("a", 30, "refund"), ("b", 31, "deny"))
    ]


def make_run(name, items, wrong=(), baseline=False, **answer):
    """Right everywhere but at the positions in `wrong`, where it answers `wait`."""
    answers = {item.id: Answer(key="wait" if at in wrong else item.gold, **answer) for at, item in enumerate(items)}
    model, _, variant = name.partition("@")
    return Run(name=name, model=model, variant=variant or "default", answers=answers, baseline=baseline)


def report_of(items, *runs, **options):
    return Report(Scoring(items, **options), RunSet(runs=list(runs)))


def write_project(items, *runs):
    """Writes ./items and an answers file for each run, and gives the --answers arguments."""
    Path("items").mkdir(exist_ok=True)
    Path("items/all.jsonl").write_text("".join(json.dumps(to_row(item)) + "\n" for item in items))
    arguments = []
    for run in runs:
        fields = ("status", "key", "probs", "latency_ms", "cost_usd")
        rows = [{"item_id": id} | {name: getattr(said, name) for name in fields} for id, said in run.answers.items()]
        Path(f"{run.name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        arguments += ["--answers", f"{run.name}.jsonl"]
    return arguments


def flat(text):
    """Without the line breaks that wrapping adds."""
    return " ".join(text.split())
