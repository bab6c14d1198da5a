"""The commands that write pairs, from the command line and from Python, at the usual size and at ten times that.

Growth is the Python call's time for each unit of work at the large size, against the usual size. 1x is linear.
"""

import csv
import shutil
import sys
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import PAIRS, Timing, median, say, timed
from benchmarks.workload import rows, write_lines

SPECS = Path(__file__).resolve().parents[1] / "pairspec" / "spec"
SCALES = (1, 10)
MOST_GROWTH = 1.3
IMPORT_FLAGS = "--state text --label label --pair-by case --question Which? --force --out out/table.yaml"
IMPORT_KEYWORDS = "state='text', label='label', pair_by='case', question='Which?', force=True, out='out/table.yaml'"


class Job(NamedTuple):
    unit: str
    usual: int
    arguments: str
    call: str
    """In both, {n} is the size. Everything that they write goes under out/."""
    again: bool = False
    """Time it over its own earlier output."""


def _hunt(inputs: str, only: str) -> Job:
    return Job(
        "calls",
        1000,
        f"hunt {inputs} -m keyword --only {only} --calls {{n}} --store out/store --out out/found.yaml",
        f"hunt('{inputs}', 'keyword', only='{only}', calls={{n}}, store='out/store', out='out/found.yaml')",
    )


GENERATE = Job(
    "pairs a template", 12, "generate hard --pairs {n} --out out/items", "generate('hard', pairs={n}, out='out/items')"
)
IMPORT = Job("rows", 3000, f"import {{n}}.csv {IMPORT_FLAGS}", f"import_items('{{n}}.csv', {IMPORT_KEYWORDS})")
JOBS = {
    "perturb": Job(
        "inputs", 1000, "perturb {n}.jsonl --out out/same.yaml", "perturb('{n}.jsonl', out='out/same.yaml')"
    ),
    "hunt, templates": _hunt("returns.yaml", "templates"),
    "hunt, hard templates": _hunt("hard/finance.yaml", "templates"),
    "hunt, edits": _hunt("{n}.jsonl", "edits"),
    "generate, hard suite": GENERATE,
    "generate again, hard suite": GENERATE._replace(again=True),
    "generate again": Job(
        "specs", 8, "generate {n}-specs --out out/items", "generate('{n}-specs', out='out/items')", again=True
    ),
    "import": IMPORT,
    "import again": IMPORT._replace(again=True),
}
INIT = Job("", 0, "init out --suite hard", "init('out', suite='hard')")


def write_inputs(folder: Path) -> None:
    shutil.copytree(SPECS / "hard", folder / "hard")
    shutil.copy(SPECS / "bundled" / "returns_policy.yaml", folder / "returns.yaml")
    for scale in SCALES:
        size = JOBS["perturb"].usual * scale
        write_lines(folder / f"{size}.jsonl", rows(size, seed=size))
        (specs := folder / f"{JOBS['generate again'].usual * scale}-specs").mkdir()
        for spec, copy in product((SPECS / "bundled").glob("*.yaml"), range(scale)):
            name = f"{spec.stem}{copy}"
            text = spec.read_text(encoding="utf-8").replace(f"family: {spec.stem}", f"family: {name}")
            (specs / f"{name}.yaml").write_text(text, encoding="utf-8")
        size = IMPORT.usual * scale
        with (folder / f"{size}.csv").open("w", newline="", encoding="utf-8") as file:
            labelled = ([row["state"], row["id"][-1], row["pair_id"]] for row in rows(size, seed=size))
            csv.writer(file).writerows([["text", "label", "case"], *labelled])


def _command(job: Job, size: int, folder: Path) -> Timing:
    shutil.rmtree(folder / "out", ignore_errors=True)
    command = [PAIRS, *job.arguments.format(n=size).split()]
    if job.again:
        timed(command, folder)
    return timed(command, folder)


def _call(job: Job, size: int, folder: Path) -> float:
    """Seconds for a second call in one process, as in a notebook, where the libraries are already loaded."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    call = f"pairspec.{job.call.format(n=size)}"
    clear = "" if job.again else "shutil.rmtree('out')"
    lines = ["import shutil, time, pairspec", call, clear, "start = time.perf_counter()", call]
    return float(
        timed([sys.executable, "-c", "\n".join([*lines, "print(time.perf_counter() - start)"])], folder).output
    )


def _measure(name: str, job: Job, size: int, folder: Path, rounds: int) -> float:
    command = median([_command(job, size, folder) for _ in range(rounds)])
    call = _call(job, size, folder)
    say(f"  {name}, {size:,} {job.unit}" if size else f"  {name}", f"{command}; {call:.2f} s")
    return call


def main(folder: Path, rounds: int) -> None:
    write_inputs(folder)
    print("Writing pairs: the command, then the Python call")
    _measure("init --suite hard", INIT, 0, folder, rounds)
    for name, job in JOBS.items():
        usual, large = (_measure(name, job, job.usual * scale, folder, rounds if scale == 1 else 1) for scale in SCALES)
        growth = large / usual / SCALES[-1]
        say("    growth", f"{growth:.2f}x", f"at most {MOST_GROWTH}x", growth <= MOST_GROWTH)
