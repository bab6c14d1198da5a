"""A callable's fingerprint, as its source is edited in a notebook."""

import subprocess
import sys
from pathlib import Path

import pytest

from pairspec import dry_run, run
from pairspec.runners.fingerprint import fingerprint_of
from tests.runners.conftest import make_rows

IMPORTS = """
import functools, os, re
from dataclasses import dataclass
from pydantic import BaseModel
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
"""
FITTED = """
def clean(text): return text + "EDIT"
model = make_pipeline(TfidfVectorizer(preprocessor=clean), MultinomialNB()).fit(["in time", "late"], ["refund", "deny"])
def f(text): return model.predict([text])[0]
"""
# In each, EDIT is what the user changes.
SOURCES = [
    FITTED,
    "class C:\n    @property\n    def p(self): return 'EDIT'\n    def __call__(self, t): return self.p\nf = C()",
    "class C:\n    _PROMPT = 'EDIT'\n    def go(self, t): return self._PROMPT\nf = C().go",
    "class B:\n    @staticmethod\n    def _h(): return 'EDIT'\nclass C(B):\n    def g(s, t): return s._h()\nf = C().g",
    "@dataclass(slots=True)\nclass C:\n    def __call__(self, t): return 'EDIT'\nf = C()",
    "class C(BaseModel):\n    _p: str = ''\n    def __call__(self, t): return self._p\nf = C()\nf._p = 'EDIT'",
    "class D:\n    def __init__(s, g, p): functools.update_wrapper(s, g); s.p = p\nf = D(lambda t: t, 'EDIT')",
    "def f(t): return f.p\nf.p = 'EDIT'",
    "@functools.cache\ndef f(t): return 'EDIT'",
    "P = re.compile('EDIT')\ndef f(t): return P.search(t)",
    "a, b = [1], [2]\nT = {'p': a, 'q': b, 'x': {'one': a, 'two': b}['EDIT']}\ndef f(t): return T['x']",
    "N = {'one': (1, 230), 'two': (12, 30)}['EDIT']\ndef f(t): return N",
    "os.environ['PAIRS_TEST_LABEL'] = 'EDIT'\ndef f(t): return os.environ['PAIRS_TEST_LABEL']",
]


def cell(source):
    names = {"__name__": "notebook"}
    exec(IMPORTS + source, names)
    return names["f"]


@pytest.mark.parametrize("source", SOURCES)
def test_it_changes_with_an_edit_and_only_then(source, monkeypatch):
    monkeypatch.setenv("PAIRS_TEST_LABEL", "")
    one, again, two = (fingerprint_of(cell(source.replace("EDIT", word))) for word in ("one", "one", "two"))
    assert one == again != two


def test_a_fitted_model_has_one_fingerprint_in_every_process():
    Path("mine.py").write_text(IMPORTS + FITTED)
    code = "import mine, pairspec.runners.fingerprint as f; print(f.fingerprint_of(mine.f))"
    assert len({subprocess.check_output([sys.executable, "-c", code]) for _ in range(2)}) == 1


def test_using_a_function_does_not_change_it(standin):
    function = cell(
        "import openai\nclient, seen = openai.OpenAI(), []\ndef f(text):\n    seen.append(text)\n"
        "    return client.chat and 'deny'"
    )
    run(make_rows(3), function)
    assert dry_run(make_rows(3), function)[0].remaining == 0


def test_a_helper_edited_after_it_was_imported_does_not_pass_for_the_new_one():
    Path("mine.py").write_text("def f(text):\n    import helper\n    return helper.label()")
    Path("helper.py").write_text("def label(): return 'deny'")
    show = "import mine, pairspec.runners.fingerprint as f; print(f.fingerprint_of(mine.f))"
    edit = "import helper; open('helper.py', 'w').write('def label(): return None'); "
    stale, fresh = (subprocess.check_output([sys.executable, "-Bc", code]) for code in (edit + show, show))
    assert stale != fresh
