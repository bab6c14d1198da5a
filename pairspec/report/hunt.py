"""The result of `hunt`, as text and as JSON."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from pairspec.analysis.weak_spots import (
    PAIRS_PER_WEAK_SPOT,
    FoundPair,
    Rate,
    SearchedEdits,
    SearchedTemplate,
    TemplateWeakSpot,
)
from pairspec.core.text import count
from pairspec.items.answers import Spend
from pairspec.items.item import Item
from pairspec.report.document import Block, Note, Section, Table
from pairspec.report.examples import excerpts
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
    weak_spots: list[TemplateWeakSpot] = field(default_factory=list)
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

    def saved_to(self, out: str) -> str:
        """Says how many of the failures are in `items`, and so in the file."""
        pairs = len(self.items) // 2
        if not pairs:
            return f"No failure was found, so {out} was not written."
        failures = sum(one.failures for one in self.templates) + (len(self.edits.changed) if self.edits else 0)
        if failures <= pairs:
            return f"Saved {count(pairs, 'failure')} to {out}, as pairs."
        return (
            f"Saved {pairs:,} of the {failures:,} failures to {out}, as pairs. From a template, that is up to "
            f"{PAIRS_PER_WEAK_SPOT} varied ones for each weak spot, and up to {PAIRS_PER_WEAK_SPOT} others."
        )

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
            sections.append(
                Section("harmless-edits", "Harmless edits that change the answer", _edits(self.edits, full))
            )
        paid = f" This command spent {spend(self.spend)}." if self.spend.calls else ""
        notes: list[Block] = [f"The search used {count(self.calls, 'answer')}.{paid}", *self.stopped, *self.warnings]
        return [*sections, Section("notes", "Notes", notes)]

    def rows(self) -> list[dict[str, Any]]:
        """One for each weak spot, and one for each edit that changed an answer."""
        spots = [{name: value for name, value in _spot_json(one).items() if name != "pair"} for one in self.weak_spots]
        return spots + [_pair_json(one) for one in (self.edits.changed if self.edits else ())]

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
                {"family": one.family, "template": one.template, "calls": one.calls, "failures": one.failures}
                | _rate_json(one.rate)
                for one in self.templates
            ],
            "edits": edits,
            "pairs": len(self.items) // 2,
            "spend": self.spend,
            "notes": [*self.stopped, *self.warnings],
        }


def _name(found: TemplateWeakSpot | SearchedTemplate) -> str:
    return f"{found.family}/{found.template}"


def _spot(spot: TemplateWeakSpot, is_later: bool) -> list[Block]:
    inside, elsewhere = spot.inside, spot.elsewhere
    blocks: list[Block] = [
        f"Wrong on {inside.wrong:,} of {inside.of:,} when `{spot.when}`, against {percent(elsewhere.share)} elsewhere "
        f"({elsewhere.wrong:,} of {elsewhere.of:,}{', leaving out the weak spots above' * is_later})."
    ]
    if spot.example:
        pair, answers, _ = spot.example
        halves = zip(("right", "wrong"), excerpts(pair), pair, answers, strict=True)
        rows = [[result, text, half.gold, answer] for result, text, half, answer in halves]
        blocks += ["For example:", Table(["Result", "Input", "Expected", "Answered"], rows, (0, 1, 2, 3))]
    return blocks


def _by_kind(edits: SearchedEdits) -> dict[str, int]:
    return dict(Counter(str(one.pair.a.edit) for one in edits.changed).most_common())


def _examples(edits: SearchedEdits) -> list[FoundPair]:
    """The kinds take turns, so that every kind is shown. Within a kind, each input gives its smallest edit."""
    by_kind: dict[str, dict[str, FoundPair]] = {kind: {} for kind in _by_kind(edits)}
    for one in edits.changed:
        by_kind[str(one.pair.a.edit)].setdefault(one.pair.a.digest, one)
    turns = zip_longest(*(own.values() for own in by_kind.values()))
    return [one for turn in turns for one in turn if one][: max(_EDITS_SHOWN, len(by_kind))]


def _edits(edits: SearchedEdits, full: bool) -> list[Block]:
    kinds = _by_kind(edits)
    order = {kind: at for at, kind in enumerate(kinds)}
    shown = sorted(edits.changed if full else _examples(edits), key=lambda one: order[str(one.pair.a.edit)])
    rows = []
    for pair, answers, original in shown:
        before, after = excerpts(pair)
        rows += [[original, "none", before, answers[0]], ["", str(pair.a.edit), after, answers[1]]]
    counts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items())
    rest = f"Add --full for the other {left:,}. " if (left := len(edits.changed) - len(shown)) else ""
    return [
        f"{len(edits.changed):,} of the {count(edits.tried, 'edit')} tried changed the answer: {counts}.",
        Table(["Original", "Edit", "Input", "Answer"], rows, (0, 1, 2, 3)),
        Note(
            f"{rest}The search favours edits that work, so these counts are not rates. "
            "For rates, run the pairs from `pairs perturb`."
        ),
    ]


def _rate_json(rate: Rate) -> dict[str, Any]:
    return {"error_rate": rate.share, "error_rate_ci": rate.interval, "wrong": rate.wrong, "drawn": rate.of}


def _spot_json(spot: TemplateWeakSpot) -> dict[str, Any]:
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


def _pair_json(found: FoundPair) -> dict[str, Any]:
    halves = {
        letter: {"state": half.state, "gold": half.gold or None, "answer": answer}
        for letter, half, answer in zip("ab", found.pair, found.answers, strict=True)
    }
    return {"pair_id": found.pair.id, "edit": found.pair.a.edit, "original": found.original or None, **halves}
