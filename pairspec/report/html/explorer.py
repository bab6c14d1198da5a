"""Every failed pair as compact JSON, from which the page's script draws the few that are on show."""

from collections import defaultdict
from functools import cache
from itertools import count
from typing import Any

import orjson
from markupsafe import Markup

from pairspec.core.text import printable
from pairspec.items.answers import Answer
from pairspec.items.edit import Span
from pairspec.items.item import Item
from pairspec.report.failures import probability
from pairspec.report.numbers import percent
from pairspec.report.summary import Summary


def _numbering() -> defaultdict[Any, int]:
    """Gives each new value the next number, so that what repeats is written once."""
    return defaultdict(count().__next__)


def explorer_data(report: Summary) -> Markup | None:
    """The JSON that `readPairs` in page.js unpacks; safe inside a script element."""
    if not report.failed_pairs:
        return None
    runs = [run.name for run in report.ranked if run.items]
    place = {name: at for at, name in enumerate(runs)}
    replies, shares, labels, questions = _numbering(), _numbering(), _numbering(), _numbering()

    @cache
    def share(value: float | None) -> int:
        return shares["" if value is None else percent(value)]

    def half(item: Item, answers: list[Answer | None]) -> list[object]:
        options = item.options if item.ordered else tuple(sorted(item.options))
        return [
            printable(item.id),
            questions[item.question, options],
            replies[item.gold, "answered"],
            [replies[(answer.key, answer.status) if answer else (None, "not asked")] for answer in answers],
            [share(probability(answer) if answer else None) for answer in answers],
        ]

    pairs = [
        [
            printable(failed.pair.id),
            labels[failed.pair.a.family],
            labels[failed.kind or ""],
            [place[name] for name in failed.failed_by],
            [_span(span) for span in report.edits[failed.pair.id].spans],
            *(half(item, [failed.answers[name][at] for name in runs]) for at, item in enumerate(failed.pair)),
        ]
        for failed in report.failed_pairs
    ]
    data = {
        "runs": [printable(name) for name in runs],
        "judged": [place[run.name] for run in report.contenders],
        "replies": [[printable(key or f"({status})"), status] for key, status in replies],
        "shares": list(shares),
        "labels": [printable(label) for label in labels],
        "questions": [
            [printable(question), [[printable(part) for part in option] for option in options]]
            for question, options in questions
        ],
        "pairs": pairs,
    }
    return Markup(orjson.dumps(data).decode().replace("<", "\\u003c"))


def _span(span: Span) -> str | tuple[str, str, int]:
    if span.a == span.b:
        return printable(span.a)
    return printable(span.a), printable(span.b), int(span.changed)
