"""Warnings on what a family is made of."""

from collections import Counter
from collections.abc import Iterator

from pairspec.core.text import count, listing
from pairspec.items.item import Item
from pairspec.validators.chance import ALPHA, Tally, beyond_chance
from pairspec.validators.registry import Hit, rule
from pairspec.validators.suite import Suite

FEW_WORDINGS = 3


@rule("families")
def never_right(suite: Suite, *, alpha: float = ALPHA) -> Iterator[Hit]:
    """An option is offered often, but is never the right answer.

    A model that never gives that answer loses nothing, so the test cannot show whether the model knows when to give
    it.
    """
    for family in suite.families:
        tallies = family.tally(lambda options: {key: key for key, _ in options})
        misses = {key: tally.opposite() for key, tally in tallies.items()}
        if never := [key for key in beyond_chance(misses, alpha) if not tallies[key].seen_hits]:
            offered = listing((f"'{key}' (offered {tallies[key].seen:,} times)" for key in never), 5)
            verb = "is" if len(never) == 1 else "are"
            yield Hit(family.first, f"in {family}, {offered} {verb} never right. Add cases that need it.")


@rule("families")
def inconsistent_description(suite: Suite) -> Iterator[Hit]:
    """One option key has two different descriptions for the same question.

    The scores for that answer then mix two meanings. Keys whose description changes with most items, such as A to D
    in an exam, are exempt.
    """
    for family in suite.families:
        wordings: dict[tuple[str, str], dict[str, Item]] = {}
        uses: Counter[tuple[str, str]] = Counter()
        for (item, *_), _ in family.cases:
            for key, description in item.options:
                if description.strip():
                    uses[item.question, key] += 1
                    wordings.setdefault((item.question, key), {}).setdefault(description, item)
        varying = Counter(question for (question, key), found in wordings.items() if len(found) > 1 and len(key) == 1)
        for (question, key), first_uses in wordings.items():
            # A letter or digit only marks a place among a row's own choices, unless it alone has a few wordings.
            if len(key) == 1 and (varying[question] > 1 or len(first_uses) > FEW_WORDINGS):
                continue
            if 1 < len(first_uses) <= max(FEW_WORDINGS, uses[question, key] / 2):
                (before, earlier), (after, item), *_ = first_uses.items()
                yield Hit(
                    item,
                    f"in {family}, '{key}' has {len(first_uses)} descriptions; another is at "
                    f"{earlier.file}:{earlier.line}. Use one, or a key for each.",
                    (before, after),
                )


@rule("families")
def hard_share(suite: Suite, *, alpha: float = ALPHA, target: float = 0.4, tolerance: float = 0.15) -> Iterator[Hit]:
    """The share of hard pairs differs from `target` by more than `tolerance`.

    With too few hard pairs, good models all get similar scores. With too many, the score says little about everyday
    inputs. Only pairs that have a `difficulty` are counted.
    """
    for family in suite.families:
        tally = Tally()
        for (item, *_), weight in family.cases:
            if item.difficulty:
                tally.add(item.difficulty == "hard", target, weight)
        for lacking in beyond_chance({"easy": tally, "hard": tally.opposite()}, alpha):
            if abs(tally.lead) > tolerance:
                seen = f"{tally.seen_hits:,} of {tally.seen:,} are hard, and the target is {target:.0%}"
                yield Hit(family.first, f"in {family}, {seen}. Add {lacking} ones.")


@rule("families")
def too_few_pairs(suite: Suite, *, min_pairs: float = 20) -> Iterator[Hit]:
    """A family has fewer than `min_pairs` independent pairs.

    A difference between two models cannot be significant unless one of them wins at least six pairs. On 20 pairs,
    that is a gap of 30 points. A whole `group`, such as a template, counts as one pair, and so does an unpaired
    item. `pairs plan` says how many pairs you need to detect a given gap.
    """
    # Pairs with errors count too: mending them is the remedy there.
    clusters: dict[str, set[str]] = {}
    for item, *_ in suite.cases:
        clusters.setdefault(item.family, set()).add(item.cluster)
    for family in suite.families:
        if (size := len(clusters[family.name])) < min_pairs:
            seen = count(size, "independent pair" if family.pairs else "independent item")
            yield Hit(family.first, f"{family} has {seen}, too few to tell models apart. Aim for {min_pairs:g}.")
