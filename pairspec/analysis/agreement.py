"""How far two people's answers agree."""

from collections import Counter
from collections.abc import Hashable, Sequence


def cohens_kappa(answers: Sequence[tuple[Hashable, str, str]]) -> float | None:
    """Of (set of options, one person's answer, the other's). None where chance alone gives full agreement.

    Chance is worked out within each set of options. Pooled over sets it would be too low, and flatter kappa.
    """
    sizes = Counter(options for options, _, _ in answers)
    first = Counter((options, a) for options, a, _ in answers)
    second = Counter((options, b) for options, _, b in answers)
    by_chance = sum(times * second[answer] / sizes[answer[0]] for answer, times in first.items())
    agreed = sum(a == b for _, a, b in answers)
    return None if by_chance == len(answers) else (agreed - by_chance) / (len(answers) - by_chance)
