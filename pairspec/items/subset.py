"""Parts of an item set that stay the same as items are added."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Literal

from pairspec.items.item import Item

Split = Literal["dev", "test"]


def _draw(purpose: str, name: str) -> bytes:
    return sha256(f"{purpose}:{name}".encode()).digest()


def split_of(item: Item) -> Split:
    """The item's own `split` field, or else an even draw that its pair and group share."""
    given = str(item.extra.get("split", "")).strip().lower()
    if given in ("dev", "test"):
        return "dev" if given == "dev" else "test"
    return "dev" if _draw("split", item.cluster)[0] < 128 else "test"


def sample(items: Sequence[Item], limit: int, seed: int = 0) -> list[Item]:
    """`limit` whole pairs (an unpaired item counts as one). A smaller sample lies inside every larger one."""
    units = [f"item:{item.id}" if item.pair_id is None else f"pair:{item.pair_id}" for item in items]
    chosen = set(sorted(set(units), key=lambda unit: _draw(f"sample {seed}", unit))[:limit])
    return [item for item, unit in zip(items, units, strict=True) if unit in chosen]
