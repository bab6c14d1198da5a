"""Warnings on what an input holds."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from pairspec.items.item import Item
from pairspec.validators.private import Sighting, personal_data_in, secrets_in
from pairspec.validators.registry import Hit, rule
from pairspec.validators.suite import Case, Suite
from pairspec.validators.words import plain, tidied, without_escapes

_EVERYDAY_KEYS = {"yes", "no", "true", "false", "none", "other"}


@rule("pairs")
def answer_in_input(suite: Suite) -> Iterator[Hit]:
    """The input contains the key of the right option.

    A model can copy it without reading. The key `late_delivery` also matches "Late delivery". The rule does not
    fire if the key is in both halves together with other keys, as in a quoted policy. It also ignores keys that are
    numbers, one or two letters, `yes`, `no`, `true`, `false`, `none` or `other`.
    """
    for case in suite.sound:
        for item in case:
            if _holds(suite, item, item.gold):
                in_both = all(_holds(suite, half, item.gold) for half in case)
                if not (in_both and any(key != item.gold and _holds(suite, item, key) for key in item.keys)):
                    yield Hit(item, f"the input spells out its answer, '{item.gold}'. Reword it, or rename the key.")


def _holds(suite: Suite, item: Item, key: str) -> bool:
    phrase = _phrase(key)
    return phrase is not None and phrase in f" {suite.wording[item.id]} "


@lru_cache(maxsize=4096)
def _phrase(key: str) -> str | None:
    words = plain(key)
    return None if len(words) < 3 or words.replace(" ", "").isdigit() or words in _EVERYDAY_KEYS else f" {words} "


@rule("pairs")
def secret(suite: Suite) -> Iterator[Hit]:
    """An item contains what looks like an API key, a password or a private key.

    Items are committed, and sent to every model under test. Obvious placeholders are allowed, such as values with
    `EXAMPLE`, `xxxx` or `<...>`. Findings show only the first characters of the value.
    """
    return _sightings(suite, secrets_in, "Replace it with a placeholder, and revoke it if it is real.")


@rule("pairs")
def personal_data(suite: Suite) -> Iterator[Hit]:
    """An item contains what looks like personal data.

    That means a real email address, or a phone, card, IBAN or US social security number. Items are committed, and
    sent to every model under test. Reserved domains such as `example.com`, shared mailboxes such as `billing@`, 555
    phone numbers and the usual test cards are allowed. Names and street addresses are not detected. Findings show
    only the first characters of the value.
    """
    return _sightings(suite, personal_data_in, "Replace it with a value that belongs to nobody.")


def _sightings(suite: Suite, search: Callable[[str], Iterator[Sighting]], remedy: str) -> Iterator[Hit]:
    in_question = cache(lambda question: list(search(question)))
    for case in suite.cases:
        reported: set[str] = set()
        for item in case:
            text = item.state if isinstance(item.state, str) else without_escapes(item.text)
            for sighting in (*search(text), *in_question(item.question)):
                if sighting.value not in reported:
                    reported.add(sighting.value)
                    yield Hit(item, f"'{sighting.masked}' looks like {sighting.kind}. {remedy}")


@rule("pairs")
def stray_whitespace(suite: Suite) -> Iterator[Hit]:
    """A text input starts or ends with white space.

    This is easy to miss, but it changes the tokens that a model sees. A single final line break is allowed, and so
    is the indentation of a multi-line text. `--fix` removes the rest.
    """
    for case in suite.sound:
        for item in case:
            if isinstance(item.state, str) and tidied(item.state) != item.state and not _is_the_edit(case):
                end = "ends" if item.state.startswith(tidied(item.state).rstrip()) else "starts"
                yield Hit(item, f"the input {end} with white space. Remove it, or run `pairs lint --fix`.")


def _is_the_edit(case: Case) -> bool:
    return len({tidied(half.text) for half in case}) < len(case)
