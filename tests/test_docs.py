"""The commands that the manual shows work as shown."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pairspec
from pairspec.cli.main import pairs as pairs_command

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(bash|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run_page(page):
    """Its blocks in order, in one shell, in a new project."""
    pairspec.init()
    steps = [
        code if language == "bash" else f"python - <<'END_OF_BLOCK'\n{code}END_OF_BLOCK\n"
        for language, code in BLOCK.findall(page.read_text(encoding="utf-8"))
    ]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-euxo", "pipefail", "-c", "".join(steps)]
    result = subprocess.run(script, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    return " ".join(result.stdout.split())


RUNNABLE = [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8")) and page.stem != "tutorial"]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_a_pages_commands_run(page):
    run_page(page)


def test_the_tutorial_finds_what_it_says():
    output = run_page(ROOT / "docs" / "tutorial.md")
    assert "first_try gets 40.0% of pairs and 70.0% of items right" in output
    assert "too-few-pairs" in output
    result = pairspec.compare(
        "python:refund_rules:first_try", "python:refund_rules:second_try", "refunds/items", store="refunds/.pairs"
    )
    assert (result.winner, len(result.fixed), result.broken) == ("python:refund_rules:second_try", 6, [])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("command", pairs_command.list_commands(None))
def test_every_commands_help_has_an_example(pairs, command):
    assert re.search(rf"Examples?:\n +pairs {command}", pairs(command, "--help").stdout)
