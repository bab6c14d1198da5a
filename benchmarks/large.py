"""The commands that users repeat, on large sets and on stores with many runs."""

import shutil
import sys
from pathlib import Path

from benchmarks.commands import BOTH, command
from benchmarks.harness import median, say, timed
from benchmarks.workload import answers, rows, write_lines

JSON_PASS = "import json, sys\nfor name in sys.argv[1:]:\n    for line in open(name): json.loads(line)"
# Estimators that are right on 80% of the items or more, with probabilities. They are asked in batches, to be quick.
MAKE_RUNS = """
import random, sys, numpy, pairspec
items = {item.state: item for item in pairspec.load("items")}

class Guesser:
    classes_ = sorted({key for item in items.values() for key in item.keys})

    def __init__(self, seed):
        self.draws, self.accuracy = random.Random(seed), 0.8 + seed / 300

    def predict(self, states):
        asked, draws = [items[state] for state in states], self.draws
        self.said = [item.gold if draws.random() < self.accuracy else draws.choice(item.keys) for item in asked]
        return self.said

    def predict_proba(self, states):
        rows = numpy.full((len(states), len(self.classes_)), 0.01)
        for row, key in zip(rows, self.said):
            row[self.classes_.index(key)] = self.draws.uniform(0.1, 1)
        return (rows / rows.sum(axis=1, keepdims=True)).round(4)

for seed in range(*map(int, sys.argv[1:])):
    pairspec.run("items", {f"model{seed}": Guesser(seed)})
"""


def _repeated(folder: Path, size: int, target: float, rounds: int) -> None:
    print(f"{size:,} items and two answers files")
    write_lines(folder / "items.jsonl", rows(size, seed=size))
    for seed, (name, accuracy) in enumerate({"a": 0.85, "b": 0.95}.items()):
        write_lines(folder / f"{name}.jsonl", answers(rows(size, seed=size), accuracy, seed))
    say("  export to YAML", command("export items.jsonl --out items.yaml", folder))
    one_pass = [sys.executable, "-c", JSON_PASS, "items.jsonl", "a.jsonl", "b.jsonl"]
    plain = median([timed(one_pass, folder) for _ in range(rounds)])
    say("  one json.loads pass over the three files", plain)
    for items in ("items.jsonl", "items.yaml"):
        shutil.rmtree(folder / ".pairs", ignore_errors=True)
        say(f"  first report, {items}", command(f"report {items} {BOTH}", folder))
        for arguments in (f"report {BOTH}", "compare a.jsonl b.jsonl", "cascade a.jsonl b.jsonl"):
            timing = command(f"{arguments} {items}", folder, rounds)
            ratio = timing.seconds / plain.seconds
            say(f"  then {arguments.split()[0]}", f"{timing}, {ratio:.2f}x", f"at most {target}x", ratio <= target)


def _stored(folder: Path) -> None:
    print("Stored runs of 40,000 items")
    (folder / "items").mkdir()
    write_lines(folder / "items" / "items.jsonl", rows(40_000, seed=5))
    made, lints = 0, []
    for runs in (1, 10, 50):
        timed([sys.executable, "-c", MAKE_RUNS, made, runs], folder)
        made, report = runs, command("report", folder)
        lints.append(command("lint", folder))
        met = report.seconds <= 10 and report.megabytes <= 700
        say(f"  report on {runs}", report, "at most 10 s and 700 MB", met)
        say("    lint", lints[-1], "at most twice that with one run", lints[-1].seconds <= 2 * lints[0].seconds)
    edited = list(rows(40_000, seed=5))
    edited[0]["state"] += " Thanks."
    write_lines(folder / "items" / "items.jsonl", edited)
    say("    lint, after one input is edited", command("lint", folder))
    write_lines(folder / "items" / "items.jsonl", rows(40_000, seed=5))
    say("  runs, then again", f"{command('runs', folder)}; {command('runs', folder)}")
    say("  show, with every run's request and reply", command("show p7", folder))
    shutil.rmtree(folder / ".pairs" / "cache")
    say("  report on 50, with the cache deleted", command("report", folder))


def main(folder: Path, rounds: int) -> None:
    for size, target in ((100_000, 1.5), (400_000, 1)):
        (folder / str(size)).mkdir()
        _repeated(folder / str(size), size, target, min(rounds, 3))
        shutil.rmtree(folder / str(size))
    _stored(folder)
