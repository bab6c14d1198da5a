"""What `pairs show` shows: an item or pair, with each run's request and reply."""

import json
from dataclasses import dataclass
from typing import Any

from pairspec.core.jsonfile import Json
from pairspec.core.text import dollars, iso_time, minute
from pairspec.items.answers import Answer
from pairspec.items.edit import edit_between
from pairspec.items.formats.record import to_row
from pairspec.items.item import Item
from pairspec.items.keys import right_keys
from pairspec.report import numbers as write
from pairspec.report.document import Block, Note, Section, Verbatim, table
from pairspec.report.examples import marked_edit
from pairspec.report.failures import probability
from pairspec.report.result import Result


@dataclass
class Exchange:
    run: str
    item_id: str
    answer: Answer | None
    """None if the run has not asked it."""
    request: Json
    """The `url` and `body` of the request."""
    reply: str | None
    """The reply as it was received, with any API key redacted."""

    def to_dict(self) -> Json:
        fields = ("status", "key", "probs", "served", "latency_ms", "cost_usd", "detail")
        answer = {name: getattr(self.answer, name, None) for name in fields}
        at = iso_time(self.answer.at) if self.answer else None
        return {
            "run": self.run,
            "item_id": self.item_id,
            **answer,
            "at": at,
            "request": self.request,
            "reply": self.reply,
        }


def _indented(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)


def request_text(request: Json) -> str:
    return (f"POST {request['url']}\n" if request["url"] else "") + _indented(request["body"])


class ItemDetail(Result):
    def __init__(self, id: str, halves: list[Item], exchanges: list[Exchange], notes: list[str]) -> None:
        self.id, self.items, self.exchanges, self.warnings = id, halves, exchanges, notes
        self.edit = marked_edit(edit_between(halves[0].state, halves[1].state)) if len(halves) == 2 else None
        first = halves[0]
        self.title, self.verdict = id, f"{id}, in {first.family}, at {first.file}" + f":{first.line}" * bool(first.line)

    def sections(self, full: bool = True) -> list[Section]:
        first = self.items[0]
        options = table(["Option", "Description"], [list(option) for option in first.options], (0, 1))
        sections = [
            Section("verdict", "", [self.verdict]),
            Section("notes", "Notes", list(self.warnings)),
            Section("question", "Question", [first.question, options]),
        ]
        for at, item in enumerate(self.items):
            gold = f": the right answer is {' or '.join(right_keys(item))}" if item.gold else ""
            why = [str(item.extra["why"])] if item.extra.get("why") else []
            sections.append(Section(f"half_{at}", item.id + gold, [Verbatim(_indented(item.state)), *why]))
        if self.edit:
            kind = f" ({first.edit})" if first.edit else ""
            must = "must leave the answer alone" if first.expect == "same" else "changes the answer"
            sections.append(Section("edit", f"The edit{kind}, which {must}", [self.edit]))
        sections += [self._exchange(at, each) for at, each in enumerate(self.exchanges)]
        if not self.exchanges:
            sections.append(Section("more", "", [Note("No stored run has an answer for this.")]))
        return [section for section in sections if section.blocks]

    def _exchange(self, at: int, exchange: Exchange) -> Section:
        answer, rights = exchange.answer, next(right_keys(item) for item in self.items if item.id == exchange.item_id)
        blocks: list[Block] = []
        outcome = "not asked"
        if answer:
            outcome = answer.key or answer.status
            outcome += (", right" if answer.key in rights else ", wrong") if rights else ""
            sure = probability(answer)
            facts = [
                f"probability {write.percent(sure)}" * (sure is not None),
                f"served by {answer.served}" * bool(answer.served),
                f"{minute(iso_time(answer.at))} UTC",
                write.milliseconds(answer.latency_ms) * (answer.latency_ms is not None),
                dollars(answer.cost_usd) * bool(answer.cost_usd),
                answer.detail,
            ]
            blocks.append("; ".join(filter(None, facts)))
        blocks += [Note("Request:" if answer else "It would be sent as:"), Verbatim(request_text(exchange.request))]
        blocks += [Note("Reply:"), Verbatim(exchange.reply)] if exchange.reply else []
        return Section(f"exchange_{at}", f"{exchange.run} on {exchange.item_id}: {outcome}", blocks)

    def rows(self) -> list[dict[str, Any]]:
        """One record for each run and item."""
        return [exchange.to_dict() for exchange in self.exchanges]

    def _content(self, full: bool) -> dict[str, Any]:
        items = list(map(to_row, self.items))
        return {"id": self.id, "items": items, "edit": self.edit, "answers": self.rows(), "notes": self.warnings}
