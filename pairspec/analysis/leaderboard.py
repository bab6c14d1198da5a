"""Groups of tied runs, and the Pareto front of accuracy against cost or latency."""

from collections.abc import Collection, Mapping, Sequence


def tie_groups(ranked: Sequence[str], apart: Collection[frozenset[str]]) -> list[list[str]]:
    """Groups in order of rank. Two runs share a group unless they are in `apart`, which means that they differ."""
    groups: list[set[str]] = []
    for place, name in enumerate(ranked):
        for other in [*ranked[place + 1 :], name]:
            group = {name, other}
            if frozenset(group) not in apart and not any(group <= earlier for earlier in groups):
                for third in ranked:
                    if not any(frozenset((third, member)) in apart for member in group):
                        group.add(third)
                groups.append(group)
    return [[name for name in ranked if name in group] for group in groups]


def pareto_front(points: Mapping[str, tuple[float, float]]) -> list[str]:
    """The (price, accuracy) points that no other point dominates, cheapest first."""
    front: list[str] = []
    for name in sorted(points, key=lambda name: (points[name][0], -points[name][1])):
        if not front or points[name][1] > points[front[-1]][1] or points[name] == points[front[-1]]:
            front.append(name)
    return front
