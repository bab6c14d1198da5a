"""A template's `expect: same` pairs. The edit changes a fill value, or a fact that does not affect this answer."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random

from pairspec.items.edit import edit_between
from pairspec.spec.templates.compiled import CompiledTemplate
from pairspec.spec.templates.flips import FactIndices, moved
from pairspec.spec.templates.sampler import DrawnPair, InputKey, Sampler

_TRIES = 60
# The largest edit that `pairs lint` accepts by default.
_MOST_PLACES, _MOST_WORDS = 2, 20


def same_pairs(
    template: CompiledTemplate, sampler: Sampler, random: Random, flips: Sequence[DrawnPair]
) -> Iterator[DrawnPair]:
    """Each pair starts from the facts of one half of a pair in `flips`, with new fill values."""
    labels = list(template.distractors)
    for flip in cycle(flips if labels else ()):
        for _ in range(_TRIES):
            key = random.choice(flip.points), sampler.any_fill(random)
            name = random.choice(template.distractors[random.choice(labels)])
            other = _changed(template, key, name, random)
            a, b = sampler.candidate(key), sampler.candidate(other)
            if a and b and a.rule == b.rule and a.text != b.text and sampler.explorer.is_clear(other[0]):
                edit = edit_between(a.half.state, b.half.state)
                if 0 < len(edit.changes) <= _MOST_PLACES and edit.size <= _MOST_WORDS:
                    yield sampler.take(a, b, name, "distractor", on_edge=None)
                    break
        else:
            return


def _changed(template: CompiledTemplate, key: InputKey, name: str, random: Random) -> tuple[FactIndices, int]:
    point, fill = key
    if name in template.facts:
        return moved(point, list(template.facts).index(name), random.randrange(template.facts[name].size)), fill
    unit = 1
    for other, domain in template.fill.items():
        if other == name:
            fill += unit * (random.randrange(domain.size) - fill // unit % domain.size)
        unit *= domain.size
    return point, fill
