"""Writing items as YAML: the fields that they share at the top, then each item's own fields."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pairspec.core.yamlwrite import yaml_pieces
from pairspec.items.formats.rows import FILE_KEYS, FORMAT
from pairspec.items.item import Item


def items_to_yaml(items: Sequence[Item]) -> Iterator[str]:
    shared, entries = _shared_and_own(items)
    return yaml_pieces({"format": FORMAT} | shared, "items", entries)


def items_document(items: Sequence[Item]) -> dict[str, Any]:
    shared, entries = _shared_and_own(items)
    return shared | {"items": list(entries)}


def _shared_and_own(items: Sequence[Item]) -> tuple[dict[str, Any], Iterable[dict[str, Any]]]:
    if not items:
        return {}, []
    family = _commonest(item.family for item in items)
    kind = _commonest(item.type for item in items)
    question = _commonest(item.question for item in items)
    usual = _commonest(frozenset(item.options) for item in items)
    shared: dict[str, Any] = {"category": family} | ({} if kind == "choice" else {"type": kind})
    shared |= {
        name: value
        for name, value in items[0].extra.items()
        if name not in (*FILE_KEYS, "split")
        and all(name in item.extra and _same(item.extra[name], value) for item in items)
    }
    example = next(item for item in items if frozenset(item.options) == usual)
    shared |= {"question": question, "options": dict(example.options if example.ordered else sorted(usual))}

    def entry(item: Item) -> dict[str, Any]:
        fields = {
            "id": item.id,
            "pair_id": item.pair_id,
            "category": None if item.family == family else item.family,
            "type": None if item.type == kind else item.type,
            "difficulty": item.difficulty,
            "edit": item.edit,
            "group": item.group,
            "state": item.state,
            "question": None if item.question == question else item.question,
            "options": item.keys if usual.issuperset(item.options) else dict(item.options),
            "gold": item.gold or None,
        }
        own = {name: value for name, value in item.extra.items() if name not in shared}
        return {name: value for name, value in fields.items() if value is not None} | own

    return shared, map(entry, items)


def _commonest(values: Iterable[Any]) -> Any:
    return Counter(values).most_common(1)[0][0]


def _same(a: Any, b: Any) -> bool:
    return a is b or repr(a) == repr(b)  # `==` would take 1 for true.
