"""`pairs run` at scale, at a rate limit and under latency."""

import json
from pathlib import Path

from benchmarks.harness import PAIRS, Server, median, say, serving, timed
from benchmarks.workload import rows, write_lines


def _run(folder: Path, size: int, *flags: object) -> list:
    return [PAIRS, "run", write_lines(folder / "items.jsonl", rows(size)), "-m", "jev", "--yes", *flags]


def _at_scale(folder: Path, server: Server) -> None:
    small, _ = server.measure(_run(folder, 35_000, "--concurrency", 64), 35_000)
    command = _run(folder, 346_000, "--concurrency", 64, "--store", folder / "store")
    large, _ = server.measure(command, 346_000)
    growth = (large.seconds / 346_000) / (small.seconds / 35_000)
    say("35,000 answers", small)
    say("346,000 answers", large, "under 90 s and 1,000 MB", large.seconds < 90 and large.megabytes < 1000)
    say("  time per item, against 35,000", f"{growth:.2f}x", "at most 1.3x", growth <= 1.3)
    rerun, _ = server.measure(command, 0)
    say("  rerun with nothing to call, and its report", rerun, "under 5 s", rerun.seconds < 5)


def _at_the_limit(folder: Path, server: Server) -> None:
    for label, flags, target in (("given", ["--rpm", 1200], 0.95), ("found", [], 0.85)):
        _, counts = server.measure(_run(folder, 1200, *flags), 1200, rpm=1200, delay=0.05)
        share, refused = 1200 / counts["seconds"] / 20, counts["refused"] / counts["requests"]
        result = f"{share:.1%} of the rate, {refused:.1%} refused"
        met = share >= target and (refused < 0.02 or not flags)
        say(f"1,200 requests a minute, limit {label}", result, f"at least {target:.0%}", met)


def _under_latency(folder: Path, server: Server) -> None:
    _, counts = server.measure(_run(folder, 12_800, "--concurrency", 64), 12_800, delay=0.05)
    share = counts["held"] / 64 / counts["seconds"]
    say("50 ms replies, 64 in flight", f"{share:.1%} of the ideal rate", "at least 90%", share >= 0.9)
    timing, _ = server.measure(_run(folder, 2000, "--format", "json"), 2000, delay=0.05)
    added = json.loads(timing.output)["runs"][0]["latency_p50_ms"] - 50
    say("Latency added at the default concurrency", f"{added:.1f} ms at the median", "under 5 ms", added < 5)


def main(folder: Path, rounds: int) -> None:
    start_up = median([timed([PAIRS, "--help"], folder) for _ in range(3 * rounds)])
    say("pairs --help", start_up, "under 0.15 s", start_up.seconds < 0.15)
    with serving() as server:
        _under_latency(folder, server)
        _at_the_limit(folder, server)
        _at_scale(folder, server)
