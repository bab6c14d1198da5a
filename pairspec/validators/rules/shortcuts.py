"""Warnings on a family: something other than reading predicts the answer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from pairspec.items.item import Option
from pairspec.runners.providers.local.baselines import keyword_choice
from pairspec.validators.chance import ALPHA, Tally, beyond_chance
from pairspec.validators.registry import Hit, rule
from pairspec.validators.suite import Case, Family, Suite, has_free_order

MOST_WORDS_NAMED = 3


@rule("families")
def position_bias(suite: Suite, *, alpha: float = ALPHA, min_lead: float = 0.1) -> Iterator[Hit]:
    """The right option is in the same position too often.

    Always picking that position beats random guessing by `min_lead` or more, which rewards models that favour it.
    Scales and yes-or-no items are exempt, since their order is fixed. `--fix` spreads the right options evenly over
    the positions.
    """
    for family in suite.families:
        cases = [(case, weight) for case, weight in family.cases if case[0].type != "noul" and not case[0].ordered]
        found = _best_guess(Family(family.name, cases), _positions, alpha, min_lead)
        if found:
            fixable = any(has_free_order(case[0]) for case, _ in cases)
            remedy = "Shuffle the options, or run `pairs lint --fix`." if fixable else "Reorder the options by hand."
            yield Hit(cases[0][0][0], f"in {family}, {found}. {remedy}")


def _positions(options: tuple[Option, ...]) -> dict[str, str]:
    guesses = {f"option {place}": option.key for place, option in enumerate(options[1:], 2)}
    return {"the first option": options[0].key, "the last option": options[-1].key} | guesses


@rule("families")
def length_bias(suite: Suite, *, alpha: float = ALPHA, min_lead: float = 0.1) -> Iterator[Hit]:
    """The option with the longest description, or the shortest, is right too often.

    Always picking that option beats random guessing by `min_lead` or more, without reading the input.
    """
    for family in suite.families:
        if found := _best_guess(family, _extremes, alpha, min_lead):
            yield Hit(family.first, f"in {family}, {found}. Even out the descriptions.")


def _extremes(options: tuple[Option, ...]) -> dict[str, str]:
    lengths = [len(option.description) for option in options]
    extremes = {"the longest description": max(lengths), "the shortest description": min(lengths)}
    return {name: options[lengths.index(length)].key for name, length in extremes.items() if lengths.count(length) == 1}


@rule("families")
def dominant_answer(suite: Suite, *, alpha: float = ALPHA, min_lead: float = 0.1) -> Iterator[Hit]:
    """One label is far more common than the others.

    Always giving that answer beats random guessing by `min_lead` or more, so a model that is biased towards it gets
    an inflated accuracy.
    """
    for family in suite.families:
        if found := _best_guess(family, lambda options: {f"'{key}'": key for key, _ in options}, alpha, min_lead):
            yield Hit(family.first, f"in {family}, {found}. Add cases for the other answers.")


def _best_guess(
    family: Family, guesses: Callable[[tuple[Option, ...]], dict[str, str]], alpha: float, min_lead: float
) -> str | None:
    """Describes the best of the blind `guesses`, each a name and the key that it picks, if it beats chance."""
    tallies = family.tally(guesses)
    items = sum(len(case) for case, _ in family.cases)
    weight = sum(len(case) * weight for case, weight in family.cases)
    for name in beyond_chance(tallies, alpha):
        tally = tallies[name]
        if tally.hits - tally.expected >= min_lead * weight:
            share, chance = tally.seen_hits / items, tally.expected / weight
            return f"{name} is right for {share:.0%} of {items:,} items, where chance gives {chance:.0%}"
    return None


@rule("families")
def half_order(suite: Suite, *, alpha: float = ALPHA, min_lead: float = 0.15) -> Iterator[Hit]:
    """One label is on the first half of its pairs too often, or on the second half.

    The rule fires if that share is at least 0.5 + `min_lead` (65% by default). Usually one half is the natural
    original and the other is edited, so signs of editing would give the label away. Labels that occur in fewer than
    a fifth of the pairs are not reported.
    """
    for family in suite.families:
        tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
        for case, weight in family.pairs:
            for half in case:
                tallies[half.gold, "first"].add(half is case[0], 0.5, weight)
                tallies[half.gold, "second"].add(half is case[1], 0.5, weight)
        for gold, place in beyond_chance(tallies, alpha):
            tally = tallies[gold, place]
            if tally.lead >= min_lead and tally.seen >= len(family.pairs) / 5:
                seen = f"'{gold}' is the {place} half's answer in {tally.seen_hits:,} of its {tally.seen:,} pairs"
                yield Hit(family.first, f"in {family}, {seen}. Write edits in both directions.")
                break


@rule("families")
def word_overlap(suite: Suite, *, alpha: float = ALPHA, min_share: float = 0.15) -> Iterator[Hit]:
    """Too many pairs can be solved by picking the option that shares the most words with the input.

    That is what the `keyword` baseline does. If it solves `min_share` of the pairs or more, a good score does not
    show that a model reads. For unpaired items, the rule fires if it beats random guessing by `min_share` or more.
    """
    for family in map(Family.sample, suite.families):
        tally = Tally()
        for case, weight in family.cases:
            size = len(case[0].options)
            if len(case) == 1:
                # A tie goes to the first option, and would measure position.
                picks = {keyword_choice(case[0].text, case[0].options[::step]) for step in (1, -1)}
                tally.add(picks == {case[0].gold}, (len(picks) == 1) / size, weight)
            else:
                a, b = (keyword_choice(half.text, half.options) for half in case)
                tally.add((a, b) == (case[0].gold, case[1].gold), (a != b) / (size * (size - 1)), weight)
        share = tally.hits / tally.trials if family.pairs else tally.lead
        if share >= min_share and beyond_chance({"keyword": tally}, alpha):
            seen = f"{tally.seen_hits:,} of {tally.seen:,} {'pairs' if family.pairs else 'items'}"
            remedy = "Keep the right description's words out of the input."
            yield Hit(family.first, f"in {family}, word overlap with the options solves {seen}. {remedy}")


@rule("families")
def giveaway_word(
    suite: Suite, *, alpha: float = ALPHA, min_share: float = 0.1, min_lead: float = 0.3
) -> Iterator[Hit]:
    """One word in the edits predicts the label across many pairs.

    A model that has learnt "not means deny" can then pass without reading. The rule fires if a word is in the edits
    of at least `min_share` of the pairs, and the half that contains it has one particular label in at least 0.5 +
    `min_lead` of those pairs (80% by default). At most three words are reported for each family.
    """
    for family in map(Family.sample, suite.families):
        enough = min_share * sum(weight for _, weight in family.pairs)
        edited = [_edited_words(case, suite) for case, _ in family.pairs]
        frequent = {word for word, uses in Counter(chain.from_iterable(chain(*edited))).items() if uses >= enough}
        tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
        for (case, weight), words in zip(family.pairs, edited, strict=True):
            for half, other, only_here in zip(case, case[::-1], words, strict=True):
                for word in filter(frequent.__contains__, only_here):
                    tallies[word, half.gold].add(True, 0.5, weight)
                    tallies[word, other.gold].add(False, 0.5, weight)
        telling: dict[str, str] = {}
        for word, gold in beyond_chance(dict(sorted(tallies.items())), alpha):
            tally = tallies[word, gold]
            if tally.lead >= min_lead and tally.trials >= enough:
                telling.setdefault(word, f"'{gold}' in {tally.seen_hits:,} of {tally.seen:,} edits")
        for word, seen in list(telling.items())[:MOST_WORDS_NAMED]:
            yield Hit(family.first, f"in {family}, '{word}' goes with {seen}. Use it for other answers too.")


def _edited_words(pair: Case, suite: Suite) -> tuple[list[str], list[str]]:
    """The words that only the first half has, and those that only the second has."""
    a, b = (set(suite.wording[half.id].split()) for half in pair)
    return list(a - b), list(b - a)
