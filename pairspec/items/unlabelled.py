"""Unlabelled inputs, and sign-offs that were typed by hand. `pairs review` resolves both."""

from collections.abc import Iterable, Iterator, Sequence
from shlex import quote

from pairspec.core.text import count
from pairspec.items.item import Item, ticked

NO_LABEL = "?"
"""The gold of an unpaired item that nobody has labelled. Such an item is neither run nor linted."""


def is_unlabelled(item: Item) -> bool:
    return item.gold == NO_LABEL and item.pair_id is None and NO_LABEL not in item.keys


def by_label(items: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """Split the items into labelled and unlabelled."""
    waiting = list(filter(is_unlabelled, items))
    return [item for item in items if not is_unlabelled(item)] if waiting else list(items), waiting


def left_out(waiting: Sequence[Item]) -> str:
    return f"Left out {count(len(waiting), 'input')} with no label yet. Label such inputs with `pairs review`."


def ticks_not_counted(items: Iterable[Item]) -> Iterator[str]:
    """Warn of typed sign-offs. Unlike a fingerprint, a yes would outlast an edit, so it does not count by itself."""
    for file in dict.fromkeys(
        item.file for item in items if "signed_off" in item.extra and ticked(item.extra["signed_off"])
    ):
        yield (
            f"{file}: `signed_off: yes` does not count until it is applied. Run `pairs review PATH --apply "
            f"{quote(file)}`, where PATH holds the pairs to sign off: this file, or what it was exported from."
        )
