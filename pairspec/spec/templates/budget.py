"""The limits on the work that one spec's templates may cause."""

from pairspec.spec.model import MAX_PAIRS, SpecError
from pairspec.spec.templates.compiled import CompiledTemplate

MAX_STATE_CHARACTERS = 1_000_000
MAX_CHARACTERS = 250_000_000
# A step is roughly the evaluation of one operator, name or literal.
MAX_STEPS = 300_000_000
SEARCH_STEPS = 10_000_000
SEARCH_STEPS_PER_TEMPLATE = 500_000
SEARCH_STEPS_PER_PAIR = 2_000


class WorkBudget:
    """Checks the size of a request up front, and meters the search for pairs. Each pair found raises the limit."""

    def __init__(self) -> None:
        self.spent = 0
        self._allowed = SEARCH_STEPS
        self._pairs = self._characters = self._steps = self._steps_per_pair = 0

    def admit(self, template: CompiledTemplate, pairs: int, options: int) -> None:
        for part, compiled in (("state", template.state), ("rules", template.rules), ("question", template.policy)):
            if compiled.characters > MAX_STATE_CHARACTERS:
                raise SpecError(
                    f"its {part} can pass the limit of {MAX_STATE_CHARACTERS:,} characters. Shorten it.", part
                )
        steps = template.state.steps + template.rules.steps + template.policy.steps + 2 * template.explaining_steps
        if template.spread:  # Each fact is drawn again, and tried at both ends of its margin.
            steps += 3 * len(template.facts) * template.rules.steps
        self._steps_per_pair = 2 * (steps + options)
        characters = template.state.characters + template.policy.characters
        totals = (
            (self._pairs + pairs, MAX_PAIRS, "pairs"),
            (self._characters + 2 * pairs * characters, MAX_CHARACTERS, "characters"),
            (self._steps + pairs * self._steps_per_pair, MAX_STEPS, "steps"),
        )
        for total, limit, unit in totals:
            if total > limit:
                raise SpecError(f"the spec's templates would pass the limit of {limit:,} {unit}. Ask for fewer pairs.")
        self._pairs, self._characters, self._steps = (total for total, _, _ in totals)
        self._allowed += SEARCH_STEPS_PER_TEMPLATE * (2 if template.spread else 1)

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._allowed:
            raise SpecError("the search for pairs passed the limit on template work. Simplify it, or ask for fewer.")

    def earn(self) -> None:
        self._allowed += SEARCH_STEPS_PER_PAIR + self._steps_per_pair
