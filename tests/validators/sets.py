"""Sound sets of items to plant faults in."""

import json
from pathlib import Path
from random import Random

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
OPTIONS = {
    "refund": "Money goes back.",
    "deny": "Nothing is owed here.",
    "escalate": "A person must look at it first.",
    "wait": "More facts are on their way to the desk.",
}


def words(random, number):
    return ["".join(random.choices(SYLLABLES, k=3)) for _ in range(number)]


def options(keys):
    return [{"key": key, "description": OPTIONS.get(key, f"About {key}.")} for key in keys]


def sound(pairs=40, seed=0, family="desk", keys=tuple(OPTIONS)):
    """Rows in which answers, option order and wording are drawn independently."""
    random = Random(f"{seed} {family}")
    rows = []
    for number in range(pairs):
        text, order = words(random, 24), random.sample(keys, len(keys))
        shared = {"pair_id": f"{family}{number}", "category": family, "question": "What now?"}
        shared["difficulty"] = "hard" if random.random() < 0.4 else "easy"
        for half, gold, edit in zip("ab", random.sample(keys, 2), words(random, 2), strict=True):
            state = " ".join([*text[:12], edit, *text[12:]])
            rows.append(
                {"id": f"{family}{number}{half}", **shared, "state": state, "options": options(order), "gold": gold}
            )
    return rows


def in_pairs(rows):
    return list(zip(rows[0::2], rows[1::2], strict=True))


def unpaired(rows):
    return [{name: value for name, value in row.items() if name != "pair_id"} for row in rows[0::2]]


def both(pair, **fields):
    for half in pair:
        half.update(fields)


def reworded(text, *places):
    return " ".join(f"new{at}" if at in places else word for at, word in enumerate(text.split()))


def answer_first(rows):
    for a, b in in_pairs(rows):
        both((a, b), options=sorted(a["options"], key=lambda option, a=a: option["key"] != a["gold"]))
    return rows


def save(rows, name="items.jsonl"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
    return name
