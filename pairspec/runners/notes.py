"""Notes for the report on how a run was prompted and parsed, where that affects its scores."""

from collections.abc import Iterator, Sequence

from pairspec.core.text import count, listing, shorten
from pairspec.items.answer_table import AnswerTable
from pairspec.items.answers import Run
from pairspec.items.item import Item
from pairspec.items.item_list import Ids
from pairspec.runners.prompts.templates import names_in
from pairspec.runners.prompts.variants import Variant, tag_of
from pairspec.runners.providers.base import Provider


def notes_on(run: Run, provider: Provider, variant: Variant, items: Sequence[Item]) -> Iterator[str]:
    if run.left_out:
        shown = f"{count(len(run.left_out), 'item')} as worked examples ({listing(sorted(run.left_out), 3)})"
        yield f"{run.name} was shown {shown}, which are left out of its scores."
    answers = AnswerTable.of(run.answers)
    if (lost := answers.has("detail") & answers.has("key")).any():
        item, answer = answers.first(lost)
        yield (
            f"{run.name} has no probabilities for {count(int(lost.sum()), 'answer')} "
            f"({item}: {shorten(answer.detail or '', 200).rstrip('.')}). Confidence metrics leave those out."
        )
    if not items:
        return
    template = provider.template(variant.prompt(items[0]))
    if template is not None or provider.reads_results:
        said = answers.distinct("key")
        if "no" in said:
            said = AnswerTable.of(answers, Ids(item.id for item in items if tag_of(item))).distinct("key")
        if "no" in said and "yes" not in said:
            yield f"{run.name} gave none of the items' tags. If it has other names for them, map those with `labels`."
    if variant.settings.messages and not provider.takes_messages:
        yield f"{run.model} takes no `messages`, so those of the variant {variant.name} cannot change its answers."
    if template is not None and (unused := _changed_by(variant, provider) - names_in(template)):
        names = " or ".join(f"`{name}`" for name in sorted(unused))
        yield f"The template of {run.name} does not use {names}, so what the variant changes there is never sent."


def _changed_by(variant: Variant, provider: Provider) -> set[str]:
    settings, is_chat = variant.settings, provider.takes_messages
    changes = {
        "question": settings.question or (not is_chat and (settings.system or settings.advice)),
        "options": settings.keys_only or settings.descriptions or settings.order != "given",
        "examples": settings.examples and not is_chat,
    }
    return {name for name, changed in changes.items() if changed}
