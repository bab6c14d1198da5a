"""Timing whole processes against the loopback server."""

import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

PAIRS = Path(sys.executable).with_name("pairs")


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def timed(command: Sequence[object], folder: Path, env: dict | None = None, exits: Sequence[int] = (0,)) -> Timing:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=os.environ | (env or {}), stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in exits:
            sys.exit(f"{command} exited {process.returncode}:\n{errors.read()[-3000:]}")
        return Timing(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output.read(2**20))


def median(timings: Sequence[Timing]) -> Timing:
    return sorted(timings)[len(timings) // 2]


class Server:
    def __init__(self, port: int) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self.env = {"no_proxy": "127.0.0.1"}
        for prefix, path in (("TYPESAFE", ""), ("TOGETHER", ""), ("OPENAI", "/v1"), ("LOOPBACK", "/v1")):
            self.env |= {f"{prefix}_BASE_URL": self.url + path, f"{prefix}_API_KEY": "benchmark-key"}

    def control(self, **scene: float) -> dict:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"{self.url}/control", json.dumps(scene).encode()) as reply:
            return json.load(reply)

    def measure(self, command: Sequence[object], items: int, **scene: float) -> tuple[Timing, dict]:
        """Time the command in an empty folder. The server's own count must show every item answered."""
        self.control(**scene)
        with tempfile.TemporaryDirectory() as folder:
            timing = timed(command, Path(folder), self.env | {"XDG_DATA_HOME": folder})
        counts = self.control()
        if counts["answered"] != items:
            sys.exit(f"{command} had {counts['answered']} of {items} items answered.")
        return timing, counts


@contextmanager
def serving() -> Iterator[Server]:
    with subprocess.Popen([sys.executable, Path(__file__).with_name("server.py")], stdout=subprocess.PIPE) as process:
        try:
            yield Server(int(process.stdout.readline()))
        finally:
            process.terminate()


def say(work: str, result: object, target: str = "", met: bool = True) -> None:
    print(f"{work:<52} {result}" + (f"  [{target}: {'met' if met else 'MISSED'}]" if target else ""), flush=True)
