"""The data for the review page, in an order that gives no label away."""

from collections.abc import Container, Sequence
from functools import cache
from typing import Any

from pairspec.authoring.review.item import ReviewItem, numbered_options
from pairspec.authoring.review.returned import FORMAT, MAX_COMMENT, MAX_NAME, VERSION, token
from pairspec.core.text import to_json
from pairspec.items.item import Option
from pairspec.items.keys import right_keys
from pairspec.report.html.shared import input_data


def page_data(entries: Sequence[ReviewItem], copied: Container[str]) -> dict[str, Any]:
    """`copied` holds the `content` of the pairs that have an exact copy in the set."""
    describe = cache(_question)
    questions = [describe(each.halves[0].question, *numbered_options(each.halves[0]).items()) for each in entries]
    contents = [entry.content for entry in entries]
    # A file is often sorted by label, so the page has an order of its own, with each question's pairs together.
    order = sorted(
        range(len(entries)),
        key=lambda at: (entries[at].doubt is None, questions[at][0], token(contents[at]), entries[at].id),
    )
    shown = dict(questions[at] for at in order)
    places = {digest: place for place, digest in enumerate(shown)}
    pairs = [_pair(entries[at], contents[at], copied) | {"question": places[questions[at][0]]} for at in order]
    content = {"questions": list(shown.values()), "pairs": pairs}
    limits = {"comment": MAX_COMMENT, "name": MAX_NAME}
    return {"format": FORMAT, "version": VERSION, "page": token(to_json(content)), "limits": limits, **content}


def _question(text: str, *options: tuple[str, Option]) -> tuple[str, dict[str, Any]]:
    """A hash of the question, and the question as the page takes it. Each option comes with the key that picks it."""
    return token(to_json([text, options])), {
        "text": text,
        "options": [{"press": press, **option._asdict()} for press, option in options],
        "key": token(to_json(sorted(option.key for _, option in options)))[:8],
    }


def _pair(entry: ReviewItem, content: str, copied: Container[str]) -> dict[str, Any]:
    also_right = [right_keys(half)[1:] for half in entry.halves]
    optional = {
        "same": entry.halves[0].expect == "same" and len(entry.halves) == 2,
        "unlabelled": entry.unlabelled,
        "alsoRight": any(also_right) and also_right,
        "reasons": entry.reasons[entry.unlabelled :],  # The page has its own words for an input with no label.
    }
    return {
        "id": entry.id,
        "key": f"{content}:{entry.id}" if content in copied else content,
        "input": input_data(*(half.state for half in entry.halves)),
        "labels": entry.golds,
    } | {name: value for name, value in optional.items() if value}
