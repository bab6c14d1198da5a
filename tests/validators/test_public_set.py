from difflib import SequenceMatcher

import pytest

from pairspec.api.inputs import load
from pairspec.api.linting import lint
from pairspec.items.item import pair_up


@pytest.fixture(scope="module")
def result(public):
    return lint(public / "items", answers=sorted((public / "answers").iterdir()))


def test_no_errors(result):
    assert (result.errors, result.pairs) == (0, 200)


@pytest.mark.parametrize(
    ("rule", "family", "said"),
    [
        ("position-bias", "claim_support", "the first option is right for 50%"),
        ("length-bias", "returns_policy", "the longest description is right for 46%"),
        ("half-order", "claim_support", "21 of its 25"),
        ("half-order", "content_moderation", "21 of its 25"),
        ("never-right", "support_intent", "'none'"),
        ("inconsistent-description", "support_intent", "'late_delivery'"),
    ],
)
def test_known_weaknesses_are_found(result, rule, family, said):
    assert any((one.rule, one.family) == (rule, family) and said in one.message for one in result.findings)


def test_loose_pairs_are_flagged_and_minimal_ones_are_not(public, result):
    loose, minimal = set(), set()
    for pair in pair_up(load(public / "items")):
        matcher = SequenceMatcher(None, pair.a.text.split(), pair.b.text.split(), autojunk=False)
        if matcher.ratio() < 0.5:
            loose.add(pair.id)
        elif matcher.ratio() >= 0.7 and sum(step[0] != "equal" for step in matcher.get_opcodes()) == 1:
            minimal.add(pair.id)
    assert (len(loose), len(minimal)) == (98, 39)
    assert loose <= {finding.pair_id for finding in result.findings if finding.rule == "large-edit"}
    assert minimal.isdisjoint(finding.pair_id for finding in result.findings if finding.rule != "doubtful-label")


def test_the_doubtful_labels_head_a_short_list(result):
    doubted = [finding.item_id for finding in result.findings if finding.rule == "doubtful-label"]
    assert set(doubted[:2]) == {"review_sentiment-021a", "content_moderation-023a"}
    assert len(doubted) <= 10


def test_the_text_stays_short(pairs, public):
    assert len(pairs("lint", public / "items").stdout.splitlines()) < 80
