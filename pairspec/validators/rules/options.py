"""Warnings on an item's options and size."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, update_wrapper

from pairspec.core.text import count, listing, shorten
from pairspec.items.item import Item, Option
from pairspec.validators.registry import Check, Hit, rule
from pairspec.validators.suite import Suite, ignored_by, refers_by_place


def _once(check: Callable[..., Iterable[Hit]]) -> Check:
    """Items that share their options share a fault in them: it is reported once for each file, at the first."""
    name = check.__name__.replace("_", "-")

    def folded(suite: Suite, **thresholds: float) -> Iterator[Hit]:
        ignoring = {half.id for case in suite.cases if name in ignored_by(case) for half in case}
        alike: dict[tuple[str, str], list[Hit]] = {}
        for hit in check(suite, **thresholds):
            if hit.item.id in ignoring:  # It must not silence the others.
                yield hit
            else:
                alike.setdefault((hit.item.file, hit.message), []).append(hit)
        for first, *others in alike.values():
            more = count(len(others), "more item" if first.item.pair_id is None else "more pair")
            yield first._replace(message=f"{first.message} The same goes for {more} here.") if others else first

    folded.__kwdefaults__ = check.__kwdefaults__
    return update_wrapper(folded, check)


@rule("pairs")
@_once
def empty_description(suite: Suite) -> Iterator[Hit]:
    """An option has no description.

    The model must guess what the key means, so a miss may be the test's fault. Yes-or-no items need none. Nor do
    unpaired items with no description at all: those are a plain labelled set, for a classifier that knows its labels.
    """
    for item, *_ in suite.cases:
        bare = [f"'{key}'" for key, text in item.options if not text or text.isspace()]
        if bare and item.type != "noul" and (item.pair_id is not None or len(bare) < len(item.options)):
            yield Hit(item, f"there is no description of {listing(sorted(bare), 5)}. Say when each is right.")


@rule("pairs")
@_once
def repeated_description(suite: Suite) -> Iterator[Hit]:
    """Two options of an item have the same description.

    Only their keys tell them apart, so a model that goes by descriptions must guess.
    """
    repeat_in = cache(_repeat)
    for item, *_ in suite.cases:
        if message := repeat_in(item.options):
            yield Hit(item, message)


def _repeat(options: tuple[Option, ...]) -> str | None:
    first: dict[str, str] = {}
    for key, description in sorted(options):
        wording = " ".join(description.casefold().split()).rstrip(".")
        if wording and first.setdefault(wording, key) != key:
            return f"'{first[wording]}' and '{key}' are both {shorten(description, 60)!r}. Say how they differ."
    return None


@rule("pairs")
def misplaced_option(suite: Suite) -> Iterator[Hit]:
    """An option such as "none of the above" is not in the last position.

    It then refers to only some of the other options, so more than one answer may be defensible.
    """
    for item, *_ in suite.cases:
        if (option := refers_by_place(item.options)) and not refers_by_place(item.options[-1:]):
            yield Hit(item, f"'{option.key}' speaks of those above it, but is not last. Say 'the others'.")


@rule("pairs")
@_once
def option_count(suite: Suite, *, min_options: float = 2, max_options: float = 24) -> Iterator[Hit]:
    """An item has fewer than `min_options` options, or more than `max_options`.

    With few options, guessing scores well. With more than 24, `tev` and some open decision models cannot be run. If
    your classifier has that many labels, raise `max_options`. Yes-or-no items are exempt.
    """
    for item, *_ in suite.sound:
        if item.type != "noul" and len(item.options) < min_options:
            yield Hit(item, f"there are {len(item.options)} options, under {min_options:g}. Add plausible ones.")
        elif item.type != "noul" and len(item.options) > max_options:
            remedy = "Some models cannot be asked. If yours can, raise this rule's `max_options`."
            yield Hit(item, f"there are {len(item.options)} options, over {max_options:g}. {remedy}")


@rule("pairs")
@_once
def model_limit(suite: Suite, *, bytes_per_token: float = 4) -> Iterator[Hit]:
    """An item has too many options, or is too long, for a model named in `pairs.yaml`.

    That model could not be scored on the item. The length in tokens is estimated from the input, the question and
    the options, at `bytes_per_token` bytes of UTF-8 per token.
    """
    for case in suite.cases if suite.limits else ():
        size, item = max(((_size(half), half) for half in case), key=lambda sized: sized[0])
        for model, most_options, most_tokens in suite.limits:
            if most_options and len(item.options) > most_options:
                yield Hit(item, f"there are {len(item.options)} options; {model} takes {most_options}. Remove some.")
            elif most_tokens and size > most_tokens * bytes_per_token > 0:
                tokens = size / bytes_per_token
                yield Hit(item, f"the item is about {tokens:,.0f} tokens; {model} takes {most_tokens:,}. Shorten it.")


def _size(item: Item) -> int:
    return len(" ".join([item.text, item.question, *map(" ".join, item.options)]).encode(errors="replace"))
