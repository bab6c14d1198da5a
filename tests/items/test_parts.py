"""Edits, fingerprints, subsets, wording and atomic writing."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairspec.api.inputs import load
from pairspec.core.errors import PairsError
from pairspec.core.files import replacing, write_text
from pairspec.core.text import count, dollars, listing, printable, shorten, suggest
from pairspec.items.edit import MOST_ALIGNED, Span, edit_between, marked_parts
from pairspec.items.item import Pair, pair_up
from pairspec.items.splits import sample, splits_of
from tests.items.samples import pair, row, save


def test_an_edit_is_counted_in_words():
    edit = edit_between("It came on day 30 of the month", "It came on day 31 of the month")
    assert (edit.changes, edit.size, edit.kept) == ([Span("30 ", "31 ", True)], 1, 7 / 8)


def test_unspaced_scripts_are_edited_by_character():
    assert edit_between("我很喜欢", "我不喜欢").changes == [Span("很", "不", True)]


WORDS = st.text("ab 日\n", max_size=20).filter(str.strip)


@given(WORDS, WORDS)
def test_spans_give_back_both_texts(a, b):
    spans = edit_between(a, b).spans
    assert ("".join(span.a for span in spans), "".join(span.b for span in spans)) == (a, b)


def test_long_halves_are_aligned_while_few_words_differ():
    words = [f"w{number}" for number in range(50_000)]
    edited = ["new" if number % 10_000 == 1 else word for number, word in enumerate(words)]
    edit = edit_between(" ".join(words), " ".join(edited))
    assert edit.changes == [Span(f"w{number} ", "new ", True) for number in range(1, 50_000, 10_000)]


@pytest.mark.parametrize(("differing", "changes"), [(MOST_ALIGNED, MOST_ALIGNED), (MOST_ALIGNED + 1, 1), (75_000, 1)])
def test_past_the_limit_the_differing_stretch_is_one_change(differing, changes):
    a, b = ("Start " + " ".join(f"{side}{number} s{number}" for number in range(differing)) for side in "ab")
    edit = edit_between(a, b)
    assert (len(edit.changes), edit.spans[0].a, edit.spans[-1].a) == (changes, "Start ", f"s{differing - 1}")
    assert ("".join(span.a for span in edit.spans), "".join(span.b for span in edit.spans)) == (a, b)


def test_a_marked_edit_keeps_whole_marks_and_a_little_context():
    long = "lorem ipsum " * 9
    marked = edit_between(f"{long}is {long}", f"{long}was {long}").marked
    assert marked == "... ipsum lorem ipsum lorem ipsum [-is-]{+was+} lorem ipsum lorem ipsum lorem ..."
    assert edit_between("日" * 70 + "好", "日" * 70 + "坏").marked == f"... {'日' * 30} [-好-]{{+坏+}}"
    many = edit_between("same old " * 99, "same new " * 99).marked
    assert many.endswith("...") and len(many) < 310
    assert set(marked_parts(many)) >= {("[-old-]", "a"), ("{+new+}", "b")} and many.count("[-") == many.count("+}")


def test_a_sign_off_outlasts_reordering_but_not_a_change():
    a, b = load(pair())
    a, b = (replace(half, extra={"signed_off": Pair(a, b).fingerprint}) for half in (a, b))
    assert Pair(replace(b, options=b.options[::-1]), a).signed_off
    assert not Pair(a, replace(b, state="day 32")).signed_off
    assert not Pair(*load(pair())).signed_off


def test_clusters_and_scales():
    items = load([row("x"), row("y", group="x", ordered="TRUE"), row("z", type="score"), *pair("x")])
    assert [item.cluster for item in items] == ["item:x", "group:x", "item:z", "pair:x", "pair:x"]
    assert [item.ordered for item in items] == [False, True, True, False, False]


MANY = [half for number in range(200) for half in pair(f"p{number}")]


def test_splits_keep_pairs_whole_and_obey_a_field():
    dev, test = load(MANY, split="dev"), load(MANY, split="test")
    assert len(pair_up(dev)) + len(pair_up(test)) == 200
    assert 80 <= len(pair_up(dev)) <= 120
    assert splits_of([replace(dev[0], extra={"split": " Test"})]) == ["test"]


def test_samples_are_whole_pairs_that_nest():
    items = load(MANY)
    small, large = sample(items, 10), sample(items[::-1], 50)
    assert (len(small), len(pair_up(small)), len(pair_up(large))) == (20, 10, 50)
    assert {item.id for item in small} < {item.id for item in large}
    assert sample(items, 10, seed=1) != small


def test_wording():
    assert printable("\x1b[2J\u202e\ud800 [/bold]\n") == "\\x1b[2J\\u202e\\ud800 [/bold]\n"
    assert (shorten("a\n b"), shorten("x" * 9, 8)) == ("a b", "xxxxx...")
    assert (count(1, "pair"), count(1200, "pair"), listing("abc", 2)) == ("1 pair", "1,200 pairs", "a, b and 1 more")
    assert (suggest("Deni", ["deny"]), suggest("z", ["a", "b"])) == ("Did you mean 'deny'?", "Choose from: a, b.")
    assert list(map(dollars, [None, 0, 0.0000103, 1234.5])) == ["unknown", "$0", "$0.000010", "$1,234.50"]


def test_a_failed_write_leaves_the_file_as_it_was():
    path = save("kept.txt", "old")
    with pytest.raises(PairsError, match="No space left"), replacing(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert (path.read_text(), list(Path().iterdir())) == ("old", [path])


def test_a_write_keeps_the_mode_and_follows_a_link():
    path = save("real.txt", "old")
    path.chmod(0o600)
    Path("link.txt").symlink_to(path)
    write_text(Path("link.txt"), "日")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("日".encode(), 0o600)
