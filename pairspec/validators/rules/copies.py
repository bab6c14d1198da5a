"""Inputs that appear twice: within the set, or in the user's training data."""

from collections.abc import Iterator

from pairspec.core.text import count
from pairspec.validators.copies import near_copies
from pairspec.validators.registry import Hit, rule
from pairspec.validators.suite import Suite


@rule("pairs")
def near_copy(suite: Suite, *, max_words: float = 5, max_share: float = 0.2) -> Iterator[Hit]:
    """A pair or item repeats an earlier one, with the same question and answers.

    Copies are counted as independent evidence, so intervals come out too narrow. A copy differs, apart from case and
    punctuation, in at most `max_words` words and `max_share` of its words, or shares a whole half. A shared preamble
    is not a copy: the words around the edit must match too. Pairs of one `group` are never copies of each other.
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

    A model that was trained or prompted on it may recall the answer. Case and punctuation do not count, and up to
    `max_words` words and `max_share` of the words may differ. The input may be part of a longer text, or spread over
    lines or columns. Text that many items share, such as a policy, does not make a match.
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
