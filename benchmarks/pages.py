"""The report page and the review page, from the command line and from Python."""

from pathlib import Path

from benchmarks.commands import command, python_call
from benchmarks.harness import say
from benchmarks.workload import answers, rows, write_lines

# Items and runs.
SIZES = ((400, 4), (20_000, 4), (10_000, 20))
TARGET_SECONDS = 5


def _both_pages(folder: Path, size: int, runs: int, rounds: int) -> None:
    print(f"{runs} runs of {size:,} items: the command, the Python call, the page's size")
    items = list(rows(size, seed=size))
    write_lines(folder / "items.jsonl", items)
    files = [f"run{run}.jsonl" for run in range(runs)]
    for run, file in enumerate(files):
        write_lines(folder / file, answers(items, 0.8 + run / 110, run))
    given = " ".join(f"--answers {file}" for file in files)
    pages = {
        "report": (f"report items.jsonl {given}", f"make_report('items.jsonl', answers={files}).save('page.html')"),
        "review": (
            f"review items.jsonl --all {given}",
            f"review_page('page.html', 'items.jsonl', everything=True, answers={files})",
        ),
    }
    for name, (arguments, call) in pages.items():
        timing = command(f"{arguments} --out page.html", folder, rounds)
        seconds = python_call(call, folder, warm=(size, runs) == SIZES[0])
        result = f"{timing}; {seconds:.2f} s; {(folder / 'page.html').stat().st_size / 1e6:.1f} MB"
        say(f"  {name} page", result, f"under {TARGET_SECONDS} s", timing.seconds < TARGET_SECONDS)


def main(folder: Path, rounds: int) -> None:
    for size, runs in SIZES:
        _both_pages(folder, size, runs, rounds if size < 1000 else min(rounds, 3))
