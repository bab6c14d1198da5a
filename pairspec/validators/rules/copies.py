"""Inputs that appear twice: within the set, or in the user's training data."""

from collections.abc import Iterator

from pairspec.core.text import count
from pairspec.validators.copies import near_copies
from pairspec.validators.registry import Hit, rule
from pairspec.validators.suite import Suite


@rule("pairs")
def near_copy(suite: Suite, *, max_words: float = 5, max_share: float = 0.2) -> Iterator[Hit]:
    """A pair or item nearly duplicates an earlier one that has the same question and labels.

    Duplicates are counted as independent evidence, which makes confidence intervals too narrow. Two pairs are near
    copies if they have an identical half, or if they differ in at most `max_words` words and at most `max_share` of
    their words, ignoring case and punctuation. A long shared preamble is not enough: the words around the edit must
    match too. Pairs in the same `group` are exempt.
    """
    for item, original in near_copies(suite.sound, suite.wording, max_words, max_share):
        same = item.state == original.state
        yield Hit(
            item,
            f"the input {'repeats' if same else 'nearly repeats'} '{original.id}' at {original.file}:{original.line}. "
            "Remove one, or give both the same `group`.",
            None if same else (original.state, item.state),
        )


@rule("held out")
def not_held_out(suite: Suite, *, max_words: float = 8, max_share: float = 0.2) -> Iterator[Hit]:
    """An input appears in a file given to `--against`.

    A model that was trained or prompted on that file may have memorised the answer. Case and punctuation are
    ignored, and a match may differ in up to `max_words` words and up to `max_share` of its words. The input may be
    part of a longer text, or spread over several lines or columns. Text that many items share, such as a policy, is
    not enough for a match.
    """
    if suite.against:
        from pairspec.validators.leaks import leaks  # It imports numpy, which would slow every other call.

        found = leaks(suite.wording, suite.against(), max_words, max_share)
        for case in suite.sound:
            if leaked := [item for item in case if item.id in found]:
                item = min(leaked, key=lambda half: found[half.id].changed)
                changed, file, line = found[item.id]
                how = f", with {count(changed, 'word')} changed" if changed else ""
                place = f"{file}:{line}" if line else file
                yield Hit(item, f"the input also appears at {place}{how}. Remove it from one or the other.")
