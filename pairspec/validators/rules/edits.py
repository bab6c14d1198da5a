"""Warnings on the edit between two halves."""

from collections.abc import Iterator

from pairspec.items.edit import Span
from pairspec.validators.registry import Hit, rule
from pairspec.validators.suite import Suite
from pairspec.validators.words import length_in_words


@rule("pairs")
def large_edit(suite: Suite, *, min_kept: float = 0.6, small_words: float = 3, max_words: float = 20) -> Iterator[Hit]:
    """The halves differ by more than one small edit.

    After a large edit, topic words are enough to tell the halves apart, so the pair no longer shows that the model
    reads. An edit is too large if the halves share less than `min_kept` of their words, or if it changes more than
    `max_words` words. An edit of up to `small_words` words always passes. The order of JSON keys is ignored. In
    scripts that are written without spaces, two characters count as one word.
    """
    for pair, edit in suite.edits(longer_than=small_words):
        size = sum(max(length_in_words(span.a), length_in_words(span.b)) for span in edit.changes)
        if size > small_words and (edit.kept < min_kept or size > max_words):
            message = f"the edit changes {size:.0f} words and keeps {edit.kept:.0%}. Change only what flips the answer."
            yield Hit(pair.b, message, (pair.a.state, pair.b.state))


@rule("pairs", unless="large-edit")
def scattered_edit(suite: Suite, *, max_places: float = 2) -> Iterator[Hit]:
    """The halves differ in more than `max_places` places.

    Each extra change is another cue, so you cannot tell which one the model used. Changes that are one word apart
    count as one place, unless they are in different JSON fields. A pair that `large-edit` reports is not reported
    again here.
    """
    for pair, edit in suite.edits(longer_than=max_places):
        is_json = not isinstance(pair.a.state, str)
        gaps = [span for span in edit.spans[1:-1] if not span.changed]
        places = 1 + sum(_separates(gap, is_json) for gap in gaps)
        if places > max_places:
            yield Hit(pair.b, f"the halves differ in {places} places. Keep one change.", (pair.a.state, pair.b.state))


def _separates(gap: Span, is_json: bool) -> bool:
    return length_in_words(gap.a) > 1 or (is_json and '":' in gap.a)
