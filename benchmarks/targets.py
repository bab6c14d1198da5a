"""The set targets for generating, linting and reporting."""

from pathlib import Path

from benchmarks.commands import SPEC, command
from benchmarks.harness import say
from benchmarks.workload import answers, rows, write_lines


def main(folder: Path, rounds: int) -> None:
    def check(work: str, arguments: str, seconds: float, rounds: int = 1) -> None:
        timing = command(arguments, folder, rounds)
        say(work, timing, f"under {seconds:g} s", timing.seconds < seconds and timing.megabytes < 1000)

    check("generate 100,000 template pairs", f"generate {SPEC} --pairs 100000 --out made", 20)
    write_lines(folder / "small.jsonl", rows(400, seed=1))
    check("lint 400 items", "lint small.jsonl", 0.5, rounds)
    write_lines(folder / "large.jsonl", rows(100_000, seed=2))
    write_lines(folder / "training.jsonl", ({"text": row["state"]} for row in rows(100_000, seed=3)))
    check("lint 100,000 items", "lint large.jsonl", 15)
    check("  against 100,000 lines", "lint large.jsonl --against training.jsonl", 15)
    write_lines(folder / "scored.jsonl", rows(10_000, seed=4))
    for run in range(20):
        write_lines(folder / f"run{run}.jsonl", answers(rows(10_000, seed=4), 0.8 + run / 110, run))
    files = " ".join(f"--answers run{run}.jsonl" for run in range(20))
    for suffix in ("txt", "html"):
        check(
            f"report on 20 runs of 10,000 items, {suffix}", f"report scored.jsonl {files} --out report.{suffix}", 5, 3
        )
    say("  the page's size", f"{(folder / 'report.html').stat().st_size / 1e6:.1f} MB")
