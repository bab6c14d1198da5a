"""How far two people's answers agree."""

from collections import Counter
from collections.abc import Hashable, Sequence


def cohens_kappa(answers: Sequence[tuple[Hashable, str, str]]) -> float | None:
    """Each entry is (set of options, one person's answer, the other's). None if chance alone gives full agreement.

    Chance is worked out within each set of options. Pooling the sets would understate it and inflate kappa.
    """
    sizes = Counter(options for options, _, _ in answers)
    first = Counter((options, a) for options, a, _ in answers)
    second = Counter((options, b) for options, _, b in answers)
    by_chance = sum(times * second[answer] / sizes[answer[0]] for answer, times in first.items())
    agreed = sum(a == b for _, a, b in answers)
    return None if by_chance == len(answers) else (agreed - by_chance) / (len(answers) - by_chance)
