"""The result of `hunt`, as text and as JSON."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from pairspec.analysis.weak_spots import Rate, SearchedEdits, SearchedTemplate, Shown, WeakSpot
from pairspec.core.text import count, shorten
from pairspec.items.answers import Spend
from pairspec.items.edit import edit_between
from pairspec.items.item import Item, Pair
from pairspec.report.document import Block, Note, Section, Table
from pairspec.report.examples import marked_edit
from pairspec.report.numbers import interval, percent, spend
from pairspec.report.result import Result

_EDITS_SHOWN = 10


@dataclass(kw_only=True, repr=False)
class Hunt(Result):
    """Weak spots in templates, and harmless edits that change the answer."""

    model: str
    calls: int = 0
    """The answers that the search used, those from the store included."""
    spend: Spend = field(default_factory=Spend)
    weak_spots: list[WeakSpot] = field(default_factory=list)
    templates: list[SearchedTemplate] = field(default_factory=list)
    edits: SearchedEdits | None = None
    items: list[Item] = field(default_factory=list)
    """The failures, as regression pairs."""
    stopped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    title: str = "Weak spots"

    @property
    def verdict(self) -> str:  # type: ignore[override]
        said = []
        if self.templates:
            searched = count(len(self.templates), "template")
            if self.weak_spots:
                said.append(f"{self.model} has {count(len(self.weak_spots), 'weak spot')} in {searched}.")
            else:
                said.append(f"No weak spot of {self.model} was confirmed in {searched}.")
                if wrong := sum(one.rate.wrong for one in self.templates):
                    drawn = sum(one.rate.of for one in self.templates)
                    said.append(f"It was wrong on {wrong:,} of {count(drawn, 'input')} drawn at random.")
        if self.edits:
            inputs = count(self.edits.inputs, "input")
            if changed := len(self.edits.smallest):
                said.append(f"A harmless edit changed {self.model}'s answer on {changed:,} of {inputs}.")
            else:
                said.append(f"None of {count(self.edits.tried, 'harmless edit')} of {inputs} changed an answer.")
        return " ".join(["The search was cut short.", *said] if self.stopped or not said else said)

    @property
    def incomplete(self) -> list[str]:
        return self.stopped

    def sections(self, full: bool = True) -> list[Section]:
        sections = [Section("verdict", "", [self.verdict])]
        for number, spot in enumerate(self.weak_spots, 1):
            is_later = number > 1 and _name(self.weak_spots[number - 2]) == _name(spot)
            heading = f"Weak spot {number}: {_name(spot)}"
            sections.append(Section(f"weak-spot-{number}", heading, _spot(spot, is_later)))
        if self.templates:
            rows = [
                [_name(one), f"{one.calls:,}", f"{one.rate.of:,}", percent(one.rate.share), interval(one.rate.interval)]
                for one in self.templates
            ]
            note = Note("Error rates come from inputs drawn uniformly at random, not from those that the search chose.")
            table = Table(["Template", "Calls", "Random draws", "Wrong", "95% interval"], rows)
            sections.append(Section("templates", "Templates", [table, note]))
        if self.edits and self.edits.changed:
            sections.append(Section("edits", "Harmless edits that change the answer", _edits(self.edits, full)))
        paid = f" This command spent {spend(self.spend)}." if self.spend.calls else ""
        notes: list[Block] = [f"The search used {count(self.calls, 'answer')}.{paid}", *self.stopped, *self.warnings]
        return [*sections, Section("notes", "Notes", notes)]

    def rows(self) -> list[dict[str, Any]]:
        """One for each weak spot, and one for each edit that changed an answer."""
        spots = [{name: value for name, value in _spot_json(one).items() if name != "pair"} for one in self.weak_spots]
        return spots + [_pair_json(shown) for shown in (self.edits.changed if self.edits else ())]

    def _content(self, full: bool) -> dict[str, Any]:
        edits = self.edits and {
            "inputs": self.edits.inputs,
            "tried": self.edits.tried,
            "changed_answers": len(self.edits.changed),
            "changed_inputs": len(self.edits.smallest),
            "kinds": _by_kind(self.edits),
            "changed": list(map(_pair_json, self.edits.changed if full else self.edits.smallest)),
        }
        return {
            "model": self.model,
            "calls": self.calls,
            "complete": not self.stopped,
            "verdict": self.verdict,
            "weak_spots": list(map(_spot_json, self.weak_spots)),
            "templates": [
                {"family": one.family, "template": one.template, "calls": one.calls, **_rate_json(one.rate)}
                for one in self.templates
            ],
            "edits": edits,
            "pairs": len(self.items) // 2,
            "spend": self.spend,
            "notes": [*self.stopped, *self.warnings],
        }


def _name(found: WeakSpot | SearchedTemplate) -> str:
    return f"{found.family}/{found.template}"


def _spot(spot: WeakSpot, is_later: bool) -> list[Block]:
    inside, elsewhere = spot.inside, spot.elsewhere
    blocks: list[Block] = [
        f"Wrong on {inside.wrong:,} of {inside.of:,} when `{spot.when}`, against {percent(elsewhere.share)} elsewhere "
        f"({elsewhere.wrong:,} of {elsewhere.of:,}{', leaving out the weak spots above' * is_later})."
    ]
    if spot.example:
        (a, b), (_, given) = spot.example
        blocks.append(_marked(spot.example.pair, "Nearest pair: "))
        blocks.append(
            f"It rightly says {a.gold} before the edit. After it, the answer is {b.gold} and it says {given}."
        )
    return blocks


def _marked(pair: Pair, before: str = "") -> str:
    edit = edit_between(pair.a.state, pair.b.state)
    return marked_edit(edit, before) if edit.changes else f"{before}(white space) {shorten(repr(pair.b.text), 200)}"


def _by_kind(edits: SearchedEdits) -> dict[str, int]:
    return dict(Counter(str(shown.pair.a.edit) for shown in edits.changed).most_common())


def _edits(edits: SearchedEdits, full: bool) -> list[Block]:
    smallest = edits.smallest
    shown = smallest if full else smallest[:_EDITS_SHOWN]
    rows = [[str(pair.a.edit), _marked(pair), " to ".join(answers)] for pair, answers in shown]
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in _by_kind(edits).items())
    rest = f" Add --full for the other {len(smallest) - len(shown):,}." if len(shown) < len(smallest) else ""
    return [
        f"{len(edits.changed):,} of the {count(edits.tried, 'edit')} tried changed the answer: {kinds}.",
        Table(["Kind", "Smallest edit found", "Answer"], rows, (0, 1, 2)),
        Note(
            f"One row for each input.{rest} The search favours edits that work, so these counts are not rates. "
            "For rates, run the pairs from `pairs perturb`."
        ),
    ]


def _rate_json(rate: Rate) -> dict[str, Any]:
    return {"error_rate": rate.share, "error_rate_ci": rate.interval, "wrong": rate.wrong, "drawn": rate.of}


def _spot_json(spot: WeakSpot) -> dict[str, Any]:
    return {
        "family": spot.family,
        "template": spot.template,
        "when": spot.when,
        **_rate_json(spot.inside),
        "elsewhere": spot.elsewhere.share,
        "elsewhere_ci": spot.elsewhere.interval,
        "elsewhere_drawn": spot.elsewhere.of,
        "pair": spot.example and _pair_json(spot.example),
    }


def _pair_json(shown: Shown) -> dict[str, Any]:
    halves = {
        letter: {"state": half.state, "gold": half.gold or None, "answer": answer}
        for letter, half, answer in zip("ab", shown.pair, shown.answers, strict=True)
    }
    return {"pair_id": shown.pair.id, "edit": shown.pair.a.edit, **halves}
