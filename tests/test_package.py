"""The top of the package, and the command's own conveniences."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import pairspec


def test_type_checkers_and_programs_see_the_same_names():
    tree = ast.parse(Path(pairspec.__file__).read_text())
    declared = {name.asname for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for name in node.names}
    assert declared - {None, "__version__"} == set(pairspec.__all__)
    assert all(getattr(pairspec, name).__doc__ for name in pairspec.__all__)
    with pytest.raises(AttributeError):
        pairspec.nothing  # noqa: B018


def test_help_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pairspec", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported and not imported & {"numpy", "pydantic", "rich", "aiohttp", "yaml", "jinja2"}


def test_version_suggestions_and_completion(pairs):
    assert pairs("--version").stdout == f"pairs, version {pairspec.__version__}\n"
    assert "Did you mean 'report'?" in pairs("reprot").stderr
    words = {"_PAIRS_COMPLETE": "bash_complete", "COMP_WORDS": "pairs run --max", "COMP_CWORD": "2"}
    result = subprocess.run([sys.executable, "-m", "pairspec"], env=os.environ | words, capture_output=True, text=True)
    assert result.stdout == "plain,--max-cost\n"


def test_a_report_in_a_notebook_a_data_frame_and_pytest():
    pairspec.init()
    report = pairspec.run("items", lambda state, options: min(options), limit=20)
    assert "<table" in report._repr_html_()
    assert pd.DataFrame(report.rows())["right"].mean() == report["lambda"].accuracy
    with pytest.raises(AssertionError, match=r"(?s)broke 20 pairs.*\[-.*expected"):
        report.require(pair_accuracy=0.9)


def test_a_run_says_when_its_items_are_behind_their_spec(pairs):
    pairspec.init()
    spec = Path("specs/returns_policy.yaml")
    os.utime(spec, (2**31, 2**31))
    assert "pairs generate" not in pairs("run", "-m", "first").stderr
    spec.write_text(spec.read_text(encoding="utf-8").replace("bread maker", "toaster"), encoding="utf-8")
    os.utime(spec, (2**31, 2**31))
    assert "returns_policy.yaml is not what its spec now gives" in pairs("run", "-m", "first").stderr


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ("variants:\n  mine:\n    prompt: x", "labels, system, advice, question,"),
        ("models:\n  mine:\n    price: {input: 1, out: 2}", "Did you mean 'output'?"),
        ("variants:\n  mine:\n    system: 'It isn't'", "apostrophe in double quotes"),
        ('variants:\n  mine:\n    system: "C:\\Users"', "each backslash twice"),
    ],
)
def test_a_slip_in_the_settings_gets_the_remedy_for_its_place(pairs, settings, remedy):
    Path("pairs.yaml").write_text(settings)
    error = pairs("lint").stderr
    assert "pairs.yaml:3: " in error and remedy in error
