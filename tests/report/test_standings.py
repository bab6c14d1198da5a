"""The verdict, the tie letters and the tests say the same thing."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

import pairspec
from pairspec.analysis.leaderboard import tie_groups
from tests.runners.conftest import make_rows, write_rows

NAMES = "abcdef"
TWOS = [frozenset(two) for two in combinations(NAMES, 2)]


@given(st.sets(st.sampled_from(TWOS)))
def test_two_runs_share_a_group_exactly_when_not_told_apart(apart):
    groups = tie_groups(NAMES, apart)
    assert {two for two in TWOS if not any(two <= set(group) for group in groups)} == apart
    assert set().union(*groups) == set(NAMES)


def answers(name, rows, right):
    keys = [{"item_id": row["id"], "key": row["gold"] if at < right else "wait"} for at, row in enumerate(rows)]
    write_rows(keys, f"{name}.jsonl")
    return f"{name}.jsonl"


def test_a_partial_run_is_not_among_the_leaders_and_does_not_dilute_the_test():
    rows = write_rows(make_rows(20))
    files = [answers("good", rows, 40), answers("poor", rows, 28), answers("partial", rows[:4], 0)]
    report = pairspec.make_report(answers=files)
    assert report.verdict.startswith("good is best, with 100.0% of pairs and 100.0% of items right, significantly")
    assert report.tie_groups == [["good"], ["poor"]]
    assert any(note.startswith("partial answered too few items") for note in report.notes)


def test_answers_missing_outside_the_reported_part_are_not_called_missing():
    write_rows(make_rows(20))
    dev = [{"id": item.id, "gold": item.gold} for item in pairspec.load(split="dev")]
    assert pairspec.make_report(answers=answers("dev", dev, 99), split="dev").notes == []
