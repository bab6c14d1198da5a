"""Chooses what to draft next, so that a spec covers its answers, kinds of edit and difficulties evenly."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations

from pairspec.items.item import Difficulty, Expect, Pair, State
from pairspec.spec.question import SpecQuestion

HARD_SHARE = 0.4
KINDS = {
    "negation": "add, remove or move a negation",
    "number": "move an amount or a count across a limit",
    "entity": "swap the thing or the party concerned",
    "verb_swap": "change what is done or asked for",
    "time_frame": "move something between past, present and future",
    "modality": "turn a fact into a wish, a doubt or a plan, or back",
    "speaker": "change who says or does it",
    "target": "change whom or what it is aimed at",
    "quantifier": "change how many it holds for: one, some, all",
    "condition": "add or remove a condition",
    "exception": "add or remove an exception",
    "missing_detail": "remove or supply a detail that the answer needs",
}

SAME_KINDS = {
    "paraphrase": "say one clause in other words",
    "synonym": "swap a word for one that means the same here",
    "register": "make a phrase more casual or more formal",
    "idle_detail": "change a detail that the answer does not depend on",
    "distractor": "add a few words that suggest another answer without making it right",
    "reorder": "change the order of two neighbouring facts",
}


@dataclass(frozen=True)
class Target:
    """One pair to ask the model for. `before` and `after` are the right answers before and after the edit."""

    before: str
    after: str
    kind: str
    difficulty: Difficulty
    state: State | None = None
    """One of the user's own inputs, which the model labels and edits but does not write."""
    rejected: str | None = None
    """The previous attempt at this target, and why it was rejected."""


class Coverage:
    """Counts the existing pairs and the targets already requested, and proposes whatever is rarest."""

    def __init__(
        self,
        question: SpecQuestion,
        pairs: Iterable[Pair],
        ordered: Iterable[Target],
        given_up: Iterable[Target],
        expect: Expect = "flip",
    ):
        self._expect = expect
        self._places = {option.key: place for place, option in enumerate(question.options)}
        self._is_scale = question.ordered or question.type == "score"
        self._answers: Counter[str] = Counter()
        self._written_out: Counter[str] = Counter()
        self._contrasts: Counter[frozenset[str]] = Counter()
        self._kinds = Counter(dict.fromkeys(KINDS if expect == "flip" else SAME_KINDS, 0))
        self._difficulties: Counter[str | None] = Counter()
        for a, b in pairs:
            self._count(a.gold, b.gold, a.edit, a.difficulty)
        for target in ordered:
            self._count(target.before, target.after, target.kind, target.difficulty)
        # A target that was given up counts as covered, or it would be requested again and again.
        for target in given_up:
            self._count(target.before, target.after, target.kind, None)

    def next_target(self, state: State | None = None) -> Target:
        rarest = min(self._places, key=self._answers.__getitem__)
        partners = [key for key in self._places if (key == rarest) == (self._expect == "same")]
        partner = min(partners, key=lambda key: self._cost(rarest, key))
        before, after = min(permutations((rarest, partner)), key=lambda keys: self._written_out[keys[0]])
        kind = min(self._kinds, key=self._kinds.__getitem__)
        hard, easy = self._difficulties["hard"], self._difficulties["easy"]
        difficulty: Difficulty = "hard" if hard + 0.5 <= HARD_SHARE * (hard + easy + 1) else "easy"
        self._written_out[before] += 1
        self._count(before, after, kind, difficulty)
        return Target(before, after, kind, difficulty, state)

    def _cost(self, key: str, partner: str) -> int:
        # A small edit seldom moves the answer across a whole scale, so prefer neighbouring levels.
        distance = abs(self._places[key] - self._places[partner]) if self._is_scale else 0
        return 2 * (self._contrasts[frozenset((key, partner))] + distance) + self._answers[partner]

    def _count(self, first: str, second: str, kind: str | None, difficulty: str | None) -> None:
        self._answers.update((first, second))
        self._contrasts[frozenset((first, second))] += 1
        self._difficulties[difficulty] += 1
        if kind is not None and (self._expect == "flip" or kind in SAME_KINDS):
            self._kinds[kind] += 1
