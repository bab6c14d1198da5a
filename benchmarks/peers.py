"""`pairs run` beside sys1bench and inspect-ai, each on its fastest settings, against the same server."""

import shutil
import subprocess
import venv
from pathlib import Path

from benchmarks.harness import PAIRS, Server, median, say, serving
from benchmarks.workload import rows, write_lines

HOME = Path(__file__).with_name(".peers")
REQUIREMENTS = {"sys1bench": ["sys1bench==0.3.2"], "inspect": ["inspect-ai==0.3.299", "openai"]}
QUIET = {"DO_NOT_TRACK": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "OTEL_SDK_DISABLED": "true"}
INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import exact
from inspect_ai.solver import generate

@task
def items():
    return Task(dataset=json_dataset("inspect.jsonl"), solver=generate(), scorer=exact())
"""


def install() -> None:
    for name, requirements in REQUIREMENTS.items():
        if not (HOME / name / "bin" / name).exists():
            venv.create(HOME / name, with_pip=True)
            subprocess.run([HOME / name / "bin" / "pip", "install", "--quiet", *requirements], check=True)


def _for_sys1bench(row: dict) -> dict:
    question = {"type": "choice", "instructions": row["question"], "criteria": row["options"]}
    return {
        "task_id": row["id"],
        "tier": "G",
        "domain": row["category"],
        "state": row["state"],
        "questions": {"q": question | {"ground_truth": row["gold"]}},
        "label_provenance": {"source": "generator"},
    }


def _for_inspect(row: dict) -> dict:
    letters = {option["key"]: chr(ord("A") + place) for place, option in enumerate(row["options"])}
    listed = [f"{letters[option['key']]}. {option['key']}: {option['description']}" for option in row["options"]]
    return {"input": "\n".join([row["state"], row["question"], *listed]), "target": letters[row["gold"]]}


def _commands(folder: Path, server: Server, size: int) -> dict[str, list]:
    items = write_lines(folder / "items.jsonl", rows(size))
    manifest = write_lines(folder / "manifest.jsonl", map(_for_sys1bench, rows(size)))
    write_lines(folder / "inspect.jsonl", map(_for_inspect, rows(size)))
    (folder / "task.py").write_text(INSPECT_TASK)
    settings = folder / "sys1bench.yaml"
    settings.write_text(f"adapter: jev_typesafe\nmodel_id: jev-1.13.0\nurl: {server.url}/v1/systemone\n")
    sys1bench = [HOME / "sys1bench/bin/sys1bench", "run", manifest, "out.jsonl", "--config", settings]
    inspect = [HOME / "inspect/bin/inspect", "eval", "task.py", "--model", "openai-api/loopback/any"]
    inspect_flags = "--max-connections 64 --display none --no-log-realtime --no-log-samples --no-log-model-api"
    return {
        "pairs -m jev": [PAIRS, "run", items, "-m", "jev:jev-1.13.0", "--concurrency", 64],
        "pairs -m tev": [PAIRS, "run", items, "-m", "tev", "--concurrency", 64],
        "sys1bench": [*sys1bench, "--concurrency", 64, "--cache", ":memory:"],
        # It finds a task only by a relative path.
        "inspect-ai": [shutil.which("env"), "-C", folder, *inspect, *inspect_flags.split()],
    }


def _race(server: Server, commands: dict[str, list], size: int, rounds: int, **scene: float) -> dict[str, float]:
    timings = {name: [] for name in commands}
    for seed in range(rounds):
        for name, command in commands.items():
            timings[name].append(server.measure(command, size, seed=seed, **scene)[0])
    for name, each in timings.items():
        say(f"  {name}", median(each))
    return {name: median(each).seconds for name, each in timings.items()}


def main(folder: Path, rounds: int) -> None:
    with serving() as server:
        server.env |= QUIET
        for size, target in ((4000, 5), (400, 3)):
            print(f"{size:,} items, instant replies, 64 in flight")
            seconds = _race(server, _commands(folder, server, size), size, rounds)
            ratio = seconds["sys1bench"] / seconds["pairs -m jev"]
            say("  sys1bench / pairs, both System One", f"{ratio:.2f}x", f"at least {target}x", ratio >= target)
            say("  inspect-ai / pairs, both chat", f"{seconds['inspect-ai'] / seconds['pairs -m tev']:.1f}x")
        print("400 items, 10% rate limits (Retry-After: 2) and 5% server errors")
        commands = {name: each for name, each in _commands(folder, server, 400).items() if name != "pairs -m jev"}
        seconds = _race(server, commands, 400, rounds, refuse_share=0.1, error_share=0.05)
        share = seconds["pairs -m tev"] / seconds["inspect-ai"]
        say("  pairs / inspect-ai", f"{share:.2f}", "at most 0.5", share <= 0.5)
