"""What docs/reference/suite.md says of the bundled suite."""

import json
from collections import Counter
from pathlib import Path

import pytest

from pairspec.api.inputs import load
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.items.edit import edit_between
from pairspec.items.item import pair_up
from pairspec.spec.starter import BUNDLED

ROOT = Path(__file__).resolve().parents[2]
PAGE = " ".join((ROOT / "docs" / "reference" / "suite.md").read_text("utf-8").split())


@pytest.fixture(scope="module")
def items():
    return load(ROOT / "items")


@pytest.fixture(scope="module")
def written():
    return {path.stem: list(SpecFile(path).pairs.values()) for path in BUNDLED.glob("*.yaml")}


def test_eight_families_of_fifty_written_pairs_and_four_templates(items, written):
    assert [len(pairs) for pairs in written.values()] == [50] * 8
    ids = {pair.id for pairs in written.values() for pair in pairs}
    assert list(Counter(pair.a.group for pair in pair_up(items) if pair.id not in ids).values()) == [10] * 4


def test_every_pair_is_one_small_named_edit(items):
    assert [a.id for a, b in pair_up(items) if edit_between(a.state, b.state).kept < 0.8 or not a.edit] == []


def test_the_shares_of_hard_pairs_and_of_json(items, written):
    assert [sum(pair.a.difficulty == "hard" for pair in pairs) for pairs in written.values()] == [20] * 8
    assert 0.28 < sum(not isinstance(item.state, str) for item in items) / len(items) < 0.38


def test_every_answer_is_right_somewhere_and_none_nearly_always(written):
    for family, pairs in written.items():
        right = Counter((half.question, half.gold) for pair in pairs for half in pair)
        assert set(right) == {(a.question, key) for a, _ in pairs for key in a.keys}
        assert max(right.values()) <= 0.75 * len(pairs)
        assert all(2 <= len(a.options) <= 8 for a, _ in pairs)
        usual = Counter(len(a.options) for a, _ in pairs).most_common(1)[0][0]
        assert PAGE.partition(f"| `{family}` | ")[2].split(" | ")[1] == str(usual)


def test_it_is_marked_as_model_written_and_not_signed_off(items, written):
    assert {pair.a.extra.get("author") for pairs in written.values() for pair in pairs} == {"model"}
    assert not any("signed_off" in item.extra for item in items)


def test_keywords_solve_few_pairs(pairs):
    (run,) = json.loads(pairs("run", ROOT / "items", "-m", "keyword", "--format", "json").stdout)["runs"]
    assert run["pair_accuracy"] <= 0.08 and f"`keyword` gets {run['pair_accuracy']:.1%} of the pairs" in PAGE


def test_it_passes_strict_with_no_rule_ignored(pairs, items):
    result = pairs("lint", BUNDLED, ROOT / "items", "--strict")
    assert (result.exit_code, result.stderr) == (0, ""), result.stdout
    assert not any("ignore" in item.extra for item in items)
