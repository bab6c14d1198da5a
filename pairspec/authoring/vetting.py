"""Lint checks for one new or edited pair, and for the user's inputs that drafts are made from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pairspec.authoring.drafting.seeds import BareInput
from pairspec.authoring.editing.specfile import SpecFile
from pairspec.authoring.masking import MASK_HINT, masked
from pairspec.core.config import Config
from pairspec.core.errors import PairsError
from pairspec.items.item import Item, State
from pairspec.validators.engine import Linter
from pairspec.validators.findings import Finding
from pairspec.validators.registry import all_rules, choose_rules
from pairspec.validators.words import plain

# These rules are about the question, which the pair's author did not choose.
_NOT_THE_PAIRS_FAULT = ("empty-description", "repeated-description", "option-count", "model-limit")


def findings_on(new: Sequence[Item], others: Sequence[Item], settings: Config) -> list[Finding]:
    """The lint findings on the `new` items, including conflicts with `others`, under the project's settings."""
    rules = [name for name, rule in all_rules().items() if rule.topic in ("errors", "pairs")]
    ignored = [name for name in settings.lint.ignore if name in rules and all_rules()[name].topic == "pairs"]
    chosen = choose_rules(rules, [*ignored, *_NOT_THE_PAIRS_FAULT], settings.lint.rules)
    ids = {item.id for item in new}
    return [finding for finding in Linter([*others, *new], [], chosen).findings() if finding.item_id in ids]


class OwnInputs:
    """The user's inputs that are not in the spec yet. Those with a secret or personal data are never sent."""

    def __init__(
        self,
        path: Path,
        inputs: Sequence[BareInput],
        spec: SpecFile,
        like: Item,
        settings: Config,
        notes: list[str],
        mask: bool = False,
    ) -> None:
        used = {plain(item.state) for item in spec.items_with_dropped()}
        fresh: dict[str, Item] = {}
        for line, state, *_ in inputs:
            if (words := plain(state := masked(state) if mask else state)) not in used:
                fresh.setdefault(words, replace(like, state=state, pair_id=None, file=str(path), line=line))
        if not fresh:
            raise PairsError(f"{path} holds no input that is not already in {spec.path}. Add some.")
        self._fresh, self._settings, self._notes = iter(fresh.items()), settings, notes

    def left(self, held: Sequence[Item]) -> Iterator[State]:
        """Yields each input once, skipping those in `held`: the spec's current items, including recent drafts."""
        used = {plain(item.state) for item in held}
        for item in (item for words, item in self._fresh if words not in used):
            findings = findings_on([item], [], self._settings)
            if private := [finding for finding in findings if finding.rule in ("secret", "personal-data")]:
                hint = MASK_HINT * all(finding.rule == "personal-data" for finding in private)
                self._notes.append(f"{item.file}:{item.line}: left out, as {private[0].message}{hint}")
            else:
                yield item.state
