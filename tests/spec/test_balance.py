from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairspec.items.item import Option, pair_up
from pairspec.spec.balance import Balancer
from pairspec.spec.generator import items_from_spec
from tests.spec.specs import HEADING, PAIR, pairs_of


def spread(positions, size):
    counts = Counter(positions)
    return max(counts.values()) - min(counts[position] for position in range(size))


@pytest.mark.parametrize("size", [*range(2, 13), 25, 255])
def test_one_sequence_is_within_one_at_every_length(size):
    options = tuple(Option(str(number)) for number in range(size))
    balancer = Balancer(f"seed {size}")
    firsts, seconds = [], []
    for _ in range(max(60, size + 20)):
        order = balancer.shuffled(options, "0", "1")
        assert sorted(order) == sorted(options)
        firsts.append(order.index(options[0]))
        seconds.append(order.index(options[1]))
        assert max(spread(firsts, size), spread(seconds, size), spread(firsts + seconds, size)) <= 1


@st.composite
def documents(draw):
    """Written pairs with one or two numbers of options, then a template."""
    size = draw(st.integers(2, 9))
    written = []
    for number in range(draw(st.integers(1, 24))):
        keys = [f"k{key}" for key in range(draw(st.sampled_from([size, size, 3])))]
        before, after = draw(st.permutations(keys))[:2]
        edit = {"replace": "old", "with": "new", "gold": after}
        written.append({"state": f"old {number}", "options": keys, "gold": before, "edit": edit})
    rules = [{"when": "n > 50", "gold": "k1"}, {"gold": "k0"}]
    template = {"name": "t", "state": "{{ n }}", "facts": {"n": {"range": [1, 99]}}, "rules": rules}
    return {
        "family": draw(st.text("abc", min_size=1, max_size=4)),
        "question": "Which?",
        "options": [f"k{key}" for key in range(size)],
        "pairs": written,
        "templates": [template | {"pairs": draw(st.integers(0, 20))}],
    }


def generated(document):
    problems = []
    items = items_from_spec(document, "s.yaml", problems)
    assert problems == []
    return pair_up(items)


@given(documents())
def test_a_family_keeps_the_stated_bounds(document):
    pairs = generated(document)
    assert all(pair.a.options == pair.b.options for pair in pairs)
    for size in {len(pair.a.options) for pair in pairs}:
        alike = [pair for pair in pairs if len(pair.a.options) == size]
        firsts, seconds = ([half.keys.index(half.gold) for half in halves] for halves in zip(*alike, strict=True))
        assert max(spread(firsts, size), spread(seconds, size), spread(firsts + seconds, size)) <= 2


@given(documents())
def test_appending_a_written_pair_changes_no_other(document):
    after = generated(document)
    del after[len(document["pairs"]) - 1]
    assert generated(document | {"pairs": document["pairs"][:-1]}) == after


@given(st.integers(2, 9).flatmap(lambda size: st.lists(st.permutations("abcdefghi"[:size]), max_size=80)))
def test_no_answer_tends_to_come_first(contrasts):
    balancer, lead = Balancer("seed"), Counter()
    for first, second, *others in contrasts:
        if balancer.swaps(first, second):
            first, second = second, first
        lead[first] += 1
        lead[second] -= 1
        assert max(map(abs, lead.values())) <= (len(others) + 3) // 2


def test_the_original_is_not_always_first():
    firsts = [pair.a.gold for pair in pairs_of(HEADING + "pairs:\n" + PAIR * 40)]
    assert firsts.count("refund") == 20
    assert firsts[::2] != [firsts[0]] * 20, "nor do the halves simply alternate"


def test_a_scale_runs_forwards_or_backwards():
    pairs = pairs_of(HEADING + "ordered: true\npairs:\n" + PAIR * 10)
    scale = ("refund", "deny", "escalate", "wait")
    assert Counter(tuple(pair.a.keys) for pair in pairs) == {scale: 5, scale[::-1]: 5}
    assert all(half.ordered for pair in pairs for half in pair)
