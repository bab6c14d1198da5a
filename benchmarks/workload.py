"""Made-up items of any number, with the bundled suite's questions, options, words and lengths."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from pairspec.api.inputs import load
from pairspec.items.formats.record import to_row

SUITE = Path(__file__).resolve().parents[1] / "items"


def rows(items: int, seed: int = 0) -> Iterator[dict]:
    """Every state ends in its own reference, by which the server counts the items that it answered."""
    suite = [item for item in load(SUITE) if item.type == "choice"]
    words = [word for item in suite if isinstance(item.state, str) for word in item.state.split()]
    draws = random.Random(seed)
    for number in range(items // 2):
        like = draws.choice(suite)
        shared = {name: value for name, value in to_row(like).items() if name in ("category", "question", "options")}
        shared |= {"difficulty": like.difficulty, "edit": like.edit}
        text = draws.choices(words, k=len(like.text.split()))
        for half, gold in zip("ab", draws.sample(like.keys, 2), strict=True):
            text[-1] = draws.choice(words)
            state = f"{' '.join(text)} Ref ~{number}{half}"
            yield {"id": f"p{number}{half}", "pair_id": f"p{number}", "state": state, "gold": gold} | shared


def answers(items: Iterable[dict], accuracy: float, seed: int) -> Iterator[dict]:
    draws = random.Random(seed)
    for item in items:
        keys = [option["key"] for option in item["options"]]
        right = draws.random() < accuracy
        key = item["gold"] if right else draws.choice([key for key in keys if key != item["gold"]])
        top = round(draws.uniform(0.6, 1 if right else 0.9), 3)
        yield {
            "item_id": item["id"],
            "key": key,
            "probs": dict.fromkeys(keys, round((1 - top) / (len(keys) - 1), 4)) | {key: top},
            "latency_ms": round(draws.gammavariate(9, 20 + seed)),
            "cost_usd": 1e-5 * (1 + seed),
        }


def write_lines(path: Path, records: Iterable[dict]) -> Path:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(record) + b"\n" for record in records)
    return path
