"""Every other command, and its Python call, at three sizes and from two formats."""

import csv
import sys
from pathlib import Path

from benchmarks.harness import PAIRS, Timing, median, say, timed
from benchmarks.workload import SUITE, answers, rows, write_lines

SIZES = (400, 40_000, 400_000)
SPEC = SUITE.parent / "pairspec" / "spec" / "bundled" / "returns_policy.yaml"
BOTH = "--answers a.jsonl --answers b.jsonl"
IMPORT = "state='text', label='label', pair_by='case', question='Which?'"
# The arguments of a command, and the same as a call. {items} is the items file.
READING = {
    "lint": ("lint {items}", "lint('{items}')"),
    "export": ("export {items} --out out.csv", "export('{items}', out='out.csv')"),
    **{
        f"report, {form}": (
            f"report {{items}} {BOTH} --format {form}",
            f"make_report('{{items}}', answers=['a.jsonl', 'b.jsonl']).render('{form}')",
        )
        for form in ("text", "json", "md", "html")
    },
    "compare": ("compare a.jsonl b.jsonl {items}", "compare('a.jsonl', 'b.jsonl', '{items}').render()"),
    "cascade": ("cascade a.jsonl b.jsonl {items}", "cascade('a.jsonl', 'b.jsonl', '{items}').render()"),
}
WRITING = {
    "generate": (
        "generate {spec} --pairs {pairs} --force --out made{suffix}",
        "generate('{spec}', pairs={pairs}, force=True, out='made{suffix}')",
    ),
    "import": (
        "import table.csv --state text --label label --pair-by case --question Which? --force --out in{suffix}",
        f"import_items('table.csv', {IMPORT}, force=True, out='in{{suffix}}')",
    ),
}


def command(arguments: str, folder: Path, rounds: int = 1) -> Timing:
    return median([timed([PAIRS, *arguments.split()], folder) for _ in range(rounds)])


def python_call(call: str, folder: Path, warm: bool) -> float:
    """Seconds for the call alone. `warm` makes it once before, as in a notebook, where libraries are loaded."""
    once = f"pairspec.{call}\n"
    code = f"import time, pairspec\n{once * warm}start = time.perf_counter()\n{once}print(time.perf_counter() - start)"
    return float(timed([sys.executable, "-c", code], folder).output)


def _write_inputs(folder: Path, size: int) -> None:
    write_lines(folder / "items.jsonl", rows(size, seed=size))
    (folder / "items.yaml").unlink(missing_ok=True)
    command("export items.jsonl --out items.yaml", folder)
    for seed, (name, accuracy) in enumerate({"a": 0.85, "b": 0.95}.items()):
        write_lines(folder / f"{name}.jsonl", answers(rows(size, seed=size), accuracy, seed))
    with (folder / "table.csv").open("w", newline="", encoding="utf-8") as file:
        labelled = ([row["state"], row["id"][-1], row["pair_id"]] for row in rows(size, seed=size))
        csv.writer(file).writerows([["text", "label", "case"], *labelled])


def _each_command(folder: Path, size: int, rounds: int) -> None:
    print(f"{size:,} items: the command, then the Python call")
    _write_inputs(folder, size)
    for name, (arguments, call) in (WRITING | READING).items():
        for suffix in (".jsonl", ".yaml"):
            fill = {"items": f"items{suffix}", "suffix": suffix, "spec": SPEC, "pairs": size // 2 - 50}
            timing = command(arguments.format(**fill), folder, rounds)
            # At the largest size the call takes as long as the command, so one format is enough to show it.
            if size < SIZES[-1] or suffix == ".jsonl":
                timing = f"{timing}; {python_call(call.format(**fill), folder, size == SIZES[0]):.2f} s"
            say(f"  {name}, {suffix}", timing)


def main(folder: Path, rounds: int) -> None:
    for size in SIZES:
        _each_command(folder, size, rounds if size == SIZES[0] else 1)
