"""Runs the benchmarks, in a network namespace with nothing but loopback where the system allows one."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import click

from benchmarks import peers

PARTS = ("peers", "running", "large", "targets", "commands", "pages", "authoring")
_ISOLATED = "PAIRS_BENCHMARK_ISOLATED"


def _isolate() -> None:
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if shutil.which("unshare") and subprocess.run([*isolated, "true"], capture_output=True).returncode == 0:
        os.environ[_ISOLATED] = "1"
        os.execvp("unshare", [*isolated, sys.executable, "-m", "benchmarks", *sys.argv[1:]])
    print("No network namespace here; running on the machine's own loopback.")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--rounds", default=5, show_default=True, help="Short timings are the median of this many.")
def main(parts: tuple[str, ...], rounds: int) -> None:
    """Time pairs. With no PARTS, all of them."""
    parts = parts or PARTS
    if "peers" in parts:
        peers.install()
    if _ISOLATED not in os.environ:
        _isolate()
    for part in parts:
        with tempfile.TemporaryDirectory() as folder:
            import_module(f"benchmarks.{part}").main(Path(folder), rounds)


main()
