"""A short word-level diff for a finding."""

from pairspec.items.edit import edit_between
from pairspec.items.item import State
from pairspec.items.text import shorten
from pairspec.validators.private import quotable
from pairspec.validators.words import exact, without_escapes

CONTEXT = 24
LONGEST_CHANGE = 70
MOST_CHANGES = 4


def word_diff(before: State, after: State) -> str | None:
    """The first few changes as `[-removed-]{+added+}`, with a little around them; None where that may show a secret."""
    if not quotable(without_escapes(f"{exact(before)} {exact(after)}")):
        return None
    parts: list[str] = []
    changes = 0
    for a, b, changed in edit_between(exact(before), exact(after)).spans:
        if not changed:
            parts.append(_context(a, opening=not parts))
        elif (changes := changes + 1) > MOST_CHANGES:
            parts.append("...")
            break
        else:
            removed, added = _clipped(a), _clipped(b)
            parts.append((removed and f"[-{removed}-]") + (added and f"{{+{added}+}}"))
    return " ".join(parts)


def _clipped(text: str) -> str:
    return shorten(text[: 4 * LONGEST_CHANGE], LONGEST_CHANGE)


def _context(text: str, opening: bool) -> str:
    if len(text) <= 2 * CONTEXT:
        return " ".join(text.split())
    head, tail = text[:CONTEXT].split(), text[-CONTEXT:].split()
    # The outermost words may have been cut through.
    return " ".join([*([] if opening else head[:-1] or head), "...", *(tail[1:] or tail)])
