"""Generates a template's pairs, with warnings for its author."""

from itertools import islice
from random import Random

from pairspec.core.text import count
from pairspec.spec.model import DEFAULT_PAIRS, SpecError
from pairspec.spec.templates.budget import WorkBudget
from pairspec.spec.templates.compiled import CompiledTemplate
from pairspec.spec.templates.distractors import same_pairs
from pairspec.spec.templates.sampler import DrawnPair, Sampler, UsedInputs
from pairspec.spec.templates.spread import SpreadSampler


def expand(
    template: CompiledTemplate, asked: int | None, same: int, seed: str, budget: WorkBudget, taken: UsedInputs
) -> tuple[list[DrawnPair], list[SpecError]]:
    """The pairs, with the `expect: same` ones last, and any warnings.

    Finding too few pairs is an error if a number was `asked` for, and otherwise a warning.
    """
    sampler = (SpreadSampler if template.spread else Sampler)(template, Random(seed), budget, taken)
    if not sampler.can_flip:
        message = "it cannot flip: no change to one fact was found to change the answer."
        raise SpecError(f"{message} Check that the facts' values fall on both sides of a rule.", "rules")
    wanted = DEFAULT_PAIRS if asked is None else asked
    drawn = list(islice(sampler, wanted))

    message = "no values were found that reach this rule. Check its condition and the rules above it."
    warnings = [SpecError(message, "rules", rule) for rule in sampler.idle_rules]
    warnings += template.warnings
    if len(drawn) < wanted:
        message = f"it gives only {count(len(drawn), 'pair')} without repeating an input, not {wanted:,}."
        short = SpecError(f"{message} Add fill values, {'narrow any `margin`, ' * template.spread}or ask for fewer.")
        if asked is not None or not drawn:
            raise short
        warnings.append(short)
    edges = [pair.on_edge for pair in drawn if pair.on_edge is not None]
    if len(edges) > 3 and 2 * sum(edges) < len(edges):
        message = f"only {sum(edges):,} of {len(edges):,} number and date edits sit on a rule's edge."
        warnings.append(SpecError(f"{message} Add fill values, so that each edge can be used more often."))
    unchanged = list(islice(same_pairs(template, sampler, Random(f"{seed} same"), drawn), same))
    if len(unchanged) < same:
        message = f"it gives only {len(unchanged):,} of {count(same, '`expect: same` pair')}."
        raise SpecError(f"{message} Add a fill value that the state shows once, or ask for fewer.", "same")
    return drawn + unchanged, warnings
