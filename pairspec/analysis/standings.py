"""Who ties with whom, and who is worth the price."""

from collections.abc import Collection, Mapping, Sequence


def tie_groups(ranked: Sequence[str], apart: Collection[frozenset[str]]) -> list[list[str]]:
    """The longest stretches of the ranking in which no two are told apart. They may overlap."""
    groups, end = [], 0
    for start in range(len(ranked)):
        reached = end
        while end < len(ranked) and not any(frozenset((name, ranked[end])) in apart for name in ranked[start:end]):
            end += 1
        if end > reached:
            groups.append(list(ranked[start:end]))
    return groups


def pareto_front(points: Mapping[str, tuple[float, float]]) -> list[str]:
    """Of (price, merit) points, those that no other beats on one count and matches on the other; cheapest first."""
    front: list[str] = []
    for name in sorted(points, key=lambda name: (points[name][0], -points[name][1])):
        if not front or points[name][1] > points[front[-1]][1] or points[name] == points[front[-1]]:
            front.append(name)
    return front
