"""The manual's commands run, they print what it shows, and its links resolve."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pairspec
from pairspec.cli.main import pairs as pairs_command

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FIRST_GUIDE = ROOT / "docs" / "guides" / "test-a-classifier.md"
BLOCK = re.compile(r"^```(bash|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
OUTPUT = re.compile(r"^```text\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FENCED = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)


def run_page(page):
    """Runs its blocks in order, in one shell, in a new project, and checks the output that it shows."""
    text = page.read_text(encoding="utf-8")
    pairspec.init()
    steps = [
        code if language == "bash" else f"python - <<'END_OF_BLOCK'\n{code}END_OF_BLOCK\n"
        for language, code in BLOCK.findall(text)
    ]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-euxo", "pipefail", "-c", "".join(steps)]
    result = subprocess.run(script, env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    output = " ".join(result.stdout.split())
    for block in OUTPUT.findall(text):
        # The quantised model rounds differently from one processor to another, so its figures may differ.
        assert_shown(block, output, any_figures="-m embed" in text)
    return output


def assert_shown(block, output, *, any_figures):
    """`...` in a block stands for text that was left out."""

    def comparable(text):
        text = re.sub("--+", "--", " ".join(text.split()))  # A column's width may depend on a latency.
        return re.sub(r"\d+(\.\d+)?", "N", text) if any_figures else text

    rest = comparable(output)
    for part in filter(None, map(comparable, block.split("..."))):
        assert part in rest
        rest = rest.partition(part)[2]


RUNNABLE = [page for page in PAGES if BLOCK.search(page.read_text(encoding="utf-8")) and page != FIRST_GUIDE]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_a_pages_commands_run(page):
    run_page(page)


def test_the_first_guide_finds_what_it_says():
    output = run_page(FIRST_GUIDE)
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
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", FENCED.sub("", target.read_text(encoding="utf-8")), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    linked = re.findall(r"\]\((docs/[^)#]*\.md)", PAGES[0].read_text(encoding="utf-8").partition("## Manual")[2])
    assert {ROOT / file for file in linked} == set(PAGES[1:])


@pytest.mark.parametrize("command", pairs_command.list_commands(None))
def test_every_commands_help_has_an_example(pairs, command):
    assert re.search(rf"Examples?:\n +pairs {command}", pairs(command, "--help").stdout)
