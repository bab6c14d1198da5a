"""One model's share of a run: what the store already holds for it, and what is left to ask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pairspec.items.answers import Answer, Run
from pairspec.items.errors import PairsError
from pairspec.items.item import Item
from pairspec.runners.jobs import Question
from pairspec.runners.plan import RunPlan, repeat_address
from pairspec.runners.store import Store, StoredRun, Window

# Names that differ only in these settings send the same requests to the same account.
_IMMATERIAL = ("model", "system", "concurrency", "rpm", "timeout", "max_options", "max_input_tokens")


@dataclass
class Backlog:
    """Plans that differ only in their prompts, so that a request which two of them make is sent once."""

    plans: list[RunPlan]
    items: Sequence[Item]
    repeats: int = 1
    _addresses: dict[str, list[list[bytes]]] = field(init=False)
    _found: dict[str, dict[bytes, Answer]] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self.adapter, self.service = self.plans[0].adapter, self.plans[0].service
        self.name = ", ".join(dict.fromkeys(plan.adapter.model.name for plan in self.plans))
        self._addresses = {}
        for plan in self.plans:
            first = plan.addresses(self.items)
            later = [[repeat_address(address, repeat) for address in first] for repeat in range(1, self.repeats)]
            self._addresses[plan.name] = [first, *later]

    def look_up(self, store: Store, runs: dict[str, StoredRun]) -> None:
        """Read each plan's answers, from the stretch of calls that its stored run covers."""
        by_window: dict[Window, list[RunPlan]] = {}
        for plan in self.plans:
            by_window.setdefault(runs[plan.name].window if runs else Window(), []).append(plan)
        for window, plans in by_window.items():
            wanted = {address for plan in plans for repeat in self._addresses[plan.name] for address in repeat}
            found = store.answers(self.service, wanted, window, plans[0].own_rates)
            self._found |= {plan.name: found for plan in plans}

    def keep(self, answers: dict[bytes, Answer]) -> None:
        for found in {id(each): each for each in self._found.values()}.values():
            found.update(answers)

    def unanswered(self) -> Iterator[Question]:
        """The default variant's come first, so that a request it shares with another is sent as its own."""
        for plan in sorted(self.plans, key=lambda plan: plan.variant != "default"):
            found = self._found[plan.name]
            for repeat, addresses in enumerate(self._addresses[plan.name]):
                for item, address in zip(self.items, addresses, strict=True):
                    answer = found.get(address)
                    if answer is None or answer.status == "failed":
                        yield Question(address, plan, item, repeat)

    @property
    def size(self) -> int:
        return len(self.plans) * len(self.items) * self.repeats

    def run_of(self, plan: RunPlan) -> Run:
        found = self._found[plan.name]
        first, *later = (
            {item.id: found[address] for item, address in zip(self.items, addresses, strict=True) if address in found}
            for addresses in self._addresses[plan.name]
        )
        return plan.as_run(first, [answers for answers in later if answers])


def backlogs_of(plans: Sequence[RunPlan], items: Sequence[Item], repeats: int) -> list[Backlog]:
    if repeats < 1:
        raise PairsError(f"repeat is {repeats}. Give a number from 1 up.")
    alike: dict[tuple[bytes, str], list[RunPlan]] = {}
    for plan in plans:
        settings = {name: value for name, value in plan.adapter.model.settings if name not in _IMMATERIAL}
        alike.setdefault((plan.service, repr(sorted(settings.items()))), []).append(plan)
    return [Backlog(shared, items, repeats) for shared in alike.values()]
