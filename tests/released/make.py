"""Makes `project/` and `expected.json`. It runs only on commit a901e10, whose formats they pin.

The replies come from the stand-in, not from any model. They are stored under the vendors' own URLs, so that the store
can be opened without a server. Usage, from a checkout of that commit: python PATH/make.py DESTINATION
"""

import json
import os
import shutil
import sys
import zlib
from pathlib import Path

SPEC = """\
family: returns
question: What happens to this return?
options: {refund: Within 30 days, deny: After 30 days, escalate: A legal threat, wait: No date given}
pairs:
%s
templates:
  - name: days
    pairs: 3
    state: "{{ who }} sent it back after {{ days }} days."
    facts: {days: {range: [1, 90]}}
    fill: {who: [A tenant, A school, A hotel, A clinic]}
    rules: [{when: "days > 30", gold: deny}, {gold: refund}]
"""
THINGS = ["kettle", "lamp", "tent", "drill", "sofa", "watch", "bike", "printer", "rug", "helmet", "stove", "desk"]
EDITS = [("on day 41", "deny"), ("and my lawyer is informed", "escalate"), ("at some point", "wait")]
SETTINGS = """\
models:
  strict: {model: "openai:gpt-6-luna", system: Be strict., body: {reasoning_effort: none}}
variants:
  terse: {advice: Answer at once., order: rotated}
"""
CLASSIFIER = """\
def classify(state, options):
    return "deny" if "41" in str(state) and "deny" in options else min(options)
"""
RUNS = [
    "-m jev",
    "-m jev --refresh --repeat 2",
    "-m jev --variant careful --variant keys_only --pack",
    "-m tev -m strict -m decisions -m keyword -m python:mine:classify",
    "-m tev@terse --split dev",
    "-m anthropic:claude-haiku-5-5 --batch --limit 6",
]
REPORTS = ["", "--split dev", "--split test", "--limit 6", "-m jev~1", "--answers baseline.jsonl"]


def written_pair(number, thing):
    text, gold = EDITS[number % 3]
    marks = {2: "\n    dropped: true", 4: "\n    placed_as: [refund, wait]", 8: "\n    id: 20"}.get(number, "")
    return (
        f"  - state: The {thing} came back on day 12.\n    gold: refund\n"
        f"    edit: {{replace: on day 12, with: {text}, gold: {gold}}}{marks}"
    )


def main(destination):
    import yarl
    from click.testing import CliRunner

    import pairspec
    from pairspec.cli.main import pairs
    from pairspec.runners import transport
    from tests.standin.server import KEY, StandIn, error
    from tests.standin.wire import Said

    server = StandIn()

    transport.URL = lambda url: yarl.URL(server.url).with_path(yarl.URL(url).path)
    os.environ.update({name: KEY for name in server.env if name.endswith("KEY")})

    def command(line):
        return CliRunner().invoke(pairs, line.split(), catch_exceptions=False).stdout

    def brain(asked):
        draw = zlib.crc32(f"{len(server.requests) > 40} {asked.model} {asked.state}".encode())
        golds = [item.gold for item in items if item.state == asked.state]
        key = golds[0] if draw % 4 and golds[0] in asked.keys else asked.keys[draw % len(asked.keys)]
        return Said(key, input_tokens=100 + draw % 50, text="I cannot tell." if draw % 17 == 0 else None)

    project = destination / "project"
    (project / "specs").mkdir(parents=True)
    os.chdir(project)
    Path("specs/returns.yaml").write_text(SPEC % "\n".join(map(written_pair, range(len(THINGS)), THINGS)))
    Path("pairs.yaml").write_text(SETTINGS)
    Path("mine.py").write_text(CLASSIFIER)
    rows = [f"The {thing} is {word},{gold}" for thing in THINGS[:4] for word, gold in (("bent", "yes"), ("fine", "no"))]
    Path("damage.csv").write_text("\n".join(["text,label", *rows]) + "\n")
    command("generate")
    command("import damage.csv --state text --label label --question Damaged? --type noul --alternating")
    items, server.brain = pairspec.load("items"), brain
    server.trouble = lambda request: (
        error(400) if "Be strict" in (body := str(request.body)) and "lamp" in body else None
    )
    for line in RUNS:
        command(f"run {line}")
    command("export -m tev --out baseline.jsonl")
    expected = {
        "dev": [item.id for item in pairspec.load("items", split="dev")],
        "reports": {line: json.loads(command(f"report {line} --format json")) for line in REPORTS},
    }
    for report in expected["reports"].values():
        for run in report["runs"]:
            for name in [name for name, value in run.items() if isinstance(value, dict | list) and "_ci" not in name]:
                del run[name]
    (destination / "expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
    shutil.move(".pairs/calls.sqlite", "store.sqlite")
    for litter in (".pairs", "__pycache__"):
        shutil.rmtree(litter, ignore_errors=True)
    Path("items/.items.schema.json").unlink()


if __name__ == "__main__":
    sys.path.insert(0, str(Path.cwd()))
    main(Path(sys.argv[1]).resolve())
