"""What docs/reference/suite.md says of the hard suite."""

import json
import re
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path
from statistics import median

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge

from pairspec.api.generating import generate, init
from pairspec.api.inputs import load
from pairspec.core.errors import PairsError
from pairspec.items.item import pair_up


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    started = init(tmp_path_factory.mktemp("hard"), suite="hard")
    assert started.warnings == []
    return Path(started.folder)


@pytest.fixture(scope="module")
def items(root):
    return load(root / "items")


@pytest.fixture(scope="module")
def fresh(root):
    generated = generate(root / "specs", out=None, seed=1)
    assert generated.warnings == []
    return generated.items


def flips(items):
    return [pair for pair in pair_up(items) if pair.a.expect == "flip"]


def test_sixty_policies_in_twelve_lines_of_work(items):
    assert list(Counter(pair.a.group for pair in flips(items)).values()) == [10] * 60
    assert Counter(item.expect for item in items) == {"flip": 1200, "same": 240}
    assert list(Counter(item.extra["work"] for item in items).values()) == [120] * 12
    assert {item.extra["author"] for item in items} == {"model"}
    assert {(item.group, item.gold) for item in items} == {(item.group, key) for item in items for key in item.keys}


def test_inputs_are_long_and_most_take_several_steps(items):
    assert median(len(item.text) for item in items) >= 800
    assert np.mean([pair.a.extra["steps"] >= 2 for pair in flips(items)]) >= 2 / 3
    assert not [item.id for item in items if re.search(r"\{\{|\{%", item.text + item.question)]


def test_another_seed_shares_no_input(items, fresh):
    assert {item.text for item in items}.isdisjoint(item.text for item in fresh)


def test_it_passes_strict_with_no_rule_ignored(pairs, root, items):
    result = pairs("lint", root / "items", "--strict")
    assert (result.exit_code, result.stderr) == (0, ""), result.stdout
    assert not any("ignore" in item.extra for item in items)


def test_keywords_solve_few_pairs_and_reports_slice_by_steps(pairs, root):
    result = pairs("run", root / "items", "-m", "keyword", "--by", "steps", "--by", "rule", "--format", "json")
    assert json.loads(result.stdout)["runs"][0]["pair_accuracy"] < 0.05
    assert "canary/failing" in result.stdout


def test_counting_words_on_one_seed_solves_few_pairs_of_another(items, fresh):
    words, keys = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), sorted({item.gold for item in items})
    targets = np.array([[item.gold == key for key in keys] for item in items], float)
    model = KernelRidge(alpha=0.05).fit(words.fit_transform([item.text for item in items]), targets)

    def pair_accuracy(tested):
        scores = model.predict(words.transform([item.text for item in tested]))
        right = {
            item.id: item.gold == max(item.keys, key=lambda key: row[keys.index(key)])
            for item, row in zip(tested, scores, strict=True)
        }
        return np.mean([right[a.id] and right[b.id] for a, b in flips(tested)])

    assert pair_accuracy(fresh) < 0.1 < pair_accuracy(items)


def canary(state, slack, bake):
    new, old = state["metrics"]["canary"], state["metrics"]["baseline"]
    alarm = any((a["severity"], a["scope"], a["state"]) == ("critical", "canary", "firing") for a in state["alerts"])
    if alarm or new["errors"] / new["requests"] > 2 * old["errors"] / old["requests"]:
        return "revert"
    if new["p95_ms"] > old["p95_ms"] * (1 + slack / 100):
        return "pause"
    ran = datetime.fromisoformat(state["evaluated_at"]) - datetime.fromisoformat(state["stage"]["started_at"])
    return "keep_baking" if ran < timedelta(minutes=bake) else "promote"


def split_purchase(state, own):
    new = state["new_purchase"]
    total = new["amount"] + sum(
        old["amount"]
        for old in state["recent_team_purchases"]
        if (old["cardholder"], old["merchant"]) == (new["cardholder"], new["merchant"])
        and old["status"] != "voided"
        and (date.fromisoformat(new["date"]) - date.fromisoformat(old["date"])).days <= 7
    )
    return "nobody" if total <= own else "team_lead" if total <= 2 * own else "procurement"


def cancellation_cutoff(state, days):
    booking, sent = state["reservation"], datetime.fromisoformat(state["cancellation"]["sent_by_guest_at"])
    if booking["rate_code"] == state["rate_codes"]["saver"]:
        return "no_charge" if sent - datetime.fromisoformat(booking["made_at"]) <= timedelta(1) else "whole_stay"
    cutoff = datetime.fromisoformat(f"{booking['arrival_date']}T18:00{state['property']['utc_offset']}")
    return "no_charge" if sent <= cutoff - timedelta(days) else "one_night"


@pytest.mark.parametrize(
    ("policy", "limits"),
    [
        (canary, r"(\d+)% above.* less than (\d+) minutes"),
        (split_purchase, r"up to (\d+) needs nobody"),
        (cancellation_cutoff, r"(\d+) days before"),
    ],
)
def test_labels_can_be_worked_out_from_the_text_alone(items, fresh, policy, limits):
    own = [item for item in (*items, *fresh) if item.group.endswith(policy.__name__)]
    answers = [policy(item.state, *map(int, re.search(limits, item.question).groups())) for item in own]
    assert len(own) == 48 and answers == [item.gold for item in own]


def test_an_unknown_suite_is_refused():
    with pytest.raises(PairsError, match="Did you mean 'hard'"):
        init("new", suite="hrad")
    assert not Path("new").exists()
