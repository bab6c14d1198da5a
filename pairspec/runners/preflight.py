"""Checks that a model can take the items, made before any call is paid for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from pairspec.core.errors import InputError, PairsError, Problem
from pairspec.core.jsonfile import Json
from pairspec.items.item import Item
from pairspec.runners.models import option_limit
from pairspec.runners.prompts.templates import TemplateFault
from pairspec.runners.providers.base import Provider


def check_template_fits(
    name: str, request: Callable[[Item], Json], items: Sequence[Item], *, withholds_input: bool
) -> None:
    """The template must render for every item, and must not turn all the inputs into the same request."""
    problems: dict[str, Problem] = {}
    for item in items:
        try:
            request(item)
        except TemplateFault as error:
            problems.setdefault(str(error), Problem(f"for '{item.id}' and {name}, {error}", item.file, item.line))
    if problems:
        raise InputError(problems.values())
    states = {item.text: item.state for item in items}
    if len(states) > 1 and not withholds_input:
        requests = (request(replace(items[0], state=state)) for state in states.values())
        with suppress(TemplateFault):
            first = next(requests)
            if all(other == first for other in requests):
                raise PairsError(
                    f"{name} would be sent the same request for every input. "
                    "Use {{ state }} in its template, or the fields in which the inputs differ."
                )


def check_option_limits(provider: Provider, items: Sequence[Item]) -> None:
    model = provider.model
    most = option_limit(provider, model.settings)
    levels = model.settings.max_options or min(most, provider.max_levels)
    problems = [
        Problem(
            f"'{item.id}' has {len(item.options)} options, and {model.name} takes {limit}. "
            "Leave the item out or use another model.",
            item.file,
            item.line,
        )
        for item in items
        if len(item.options) > (limit := levels if item.type == "score" else most)
    ]
    if problems:
        raise InputError(problems)
