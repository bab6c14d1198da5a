"""Caps, failures and interruptions: nothing that was paid for is lost or paid for twice."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import pairspec
import pairspec.api.drafting as drafting
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.runners.watcher import Watcher
from tests.drafting.script import SPEC, WRITER
from tests.standin.server import error


@pytest.mark.parametrize("stop_at", [1, 2, 3, 4])
def test_an_interrupted_draft_pays_for_nothing_twice(script, draft, stop_at):
    class Interrupting(Watcher):
        steps = 0

        def ended(self):
            self.steps += 1
            if self.steps == stop_at:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        drafting.draft(SPEC, WRITER, 25, watcher=Interrupting())
    assert draft("-n", 26 - len(SpecFile(SPEC).pairs)).exit_code == 0
    assert (len(SpecFile(SPEC).pairs), len(script.aims), len(script.labelled)) == (26, 25, 50)


def test_the_default_cap_holds_and_accepted_drafts_are_kept(script, draft):
    script.tokens = 8000
    result = draft("-n", 200)
    assert result.exit_code == 3 and "cap of $2.00" in result.stderr
    assert 1.8 < result.json["spend"]["usd"] <= 2
    assert len(SpecFile(SPEC).pairs) - 1 == len(result.json["added"]) >= 100


def test_drafts_that_could_not_be_checked_wait_for_the_next_run(script, draft, standin):
    standin.trouble = lambda request: error(401) if request.path == "/v1/systemone" else None
    assert draft("-n", 3, "--checker", "jev").exit_code == 3
    assert len(SpecFile(SPEC).pairs) == 1
    standin.trouble = lambda request: None
    assert draft("-n", 3, "--checker", "jev").exit_code == 0
    assert len(script.requests) == 1


def test_a_failing_writer_ends_the_run(script, draft, standin):
    standin.trouble = lambda request: error(500)
    result = draft("-n", 3)
    assert (result.exit_code, result.json["rounds"]) == (3, 1)
    assert "500" in result.stderr


def test_an_unpriced_model_is_bounded_by_rounds_and_refuses_a_cap(script, draft):
    assert "no cap covers it" in draft("-n", 1, "--max-cost", 1, model="openai:homemade").stderr
    assert not script.requests
    result = draft("-n", 1, model="openai:homemade")
    assert result.exit_code == 0 and "no cap covers it" in result.stderr


def test_both_missing_keys_are_named_before_any_call(script, draft, standin, monkeypatch):
    monkeypatch.delenv("TYPESAFE_API_KEY")
    assert "TYPESAFE_API_KEY" in draft("--checker", "jev").stderr
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    result = draft("--checker", "jev")
    assert result.exit_code == 2 and "TYPESAFE_API_KEY" in result.stderr and "ANTHROPIC_API_KEY" in result.stderr
    assert not standin.requests


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        ([], {"model": "jev"}, "cannot write text"),
        ([], {"spec": "absent.yaml"}, "--question"),
        ([], {"spec": "specs"}, "a spec is a .yaml file"),
        (["--question", "Q?", "--option", "a"], {"spec": "new.yaml"}, "two or more"),
        (["-n", 5000], {}, "1,000"),
        (["--inputs", "absent.txt"], {}, "absent.txt"),
    ],
)
def test_a_wrong_call_costs_nothing(script, draft, standin, arguments, settings, message):
    result = draft(*arguments, **settings)
    assert (result.exit_code, standin.requests) == (2, [])
    assert message in result.stderr


def test_two_drafts_at_once_both_keep_their_pairs(script, monkeypatch):
    save = SpecFile.save
    monkeypatch.setattr(SpecFile, "save", lambda self: time.sleep(0.3) or save(self))
    with ThreadPoolExecutor(2) as pool:
        added = list(pool.map(lambda store: pairspec.draft(SPEC, WRITER, 2, store=store).added, ["one", "two"]))
    assert len(SpecFile(SPEC).pairs) == 5 and len({*added[0], *added[1]}) == 4
    assert [path.name for path in SPEC.parent.iterdir()] == [SPEC.name]
