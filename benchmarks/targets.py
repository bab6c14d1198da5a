"""The set targets for generating and linting."""

from pathlib import Path

from benchmarks.commands import SPEC, command
from benchmarks.harness import say
from benchmarks.workload import rows, write_lines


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
