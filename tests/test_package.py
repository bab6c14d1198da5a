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
    assert declared - {None} == set(pairspec.__all__)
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
