"""The lint rules that can be held against one new or edited pair."""

from collections.abc import Sequence

from pairspec.config import Config
from pairspec.items.item import Item
from pairspec.validators.engine import Linter
from pairspec.validators.findings import Finding
from pairspec.validators.registry import all_rules, choose_rules

# These concern the question, which the pair's writer was given.
_NOT_THE_PAIRS_FAULT = ("empty-description", "repeated-description", "option-count", "model-limit")


def findings_on(new: Sequence[Item], others: Sequence[Item], settings: Config) -> list[Finding]:
    """What is wrong with the `new` items, alone or beside the others, under the project's lint settings."""
    rules = [name for name, rule in all_rules().items() if rule.topic in ("errors", "pairs")]
    ignored = [name for name in settings.lint.ignore if name in rules and all_rules()[name].topic == "pairs"]
    chosen = choose_rules(rules, [*ignored, *_NOT_THE_PAIRS_FAULT], settings.lint.rules)
    ids = {item.id for item in new}
    return [finding for finding in Linter([*others, *new], [], chosen).findings() if finding.item_id in ids]
