"""Files as the review page saves them. The browser tests hold the page to the same form."""

import json
import re
from hashlib import sha256
from pathlib import Path

import pairspec


def page(*paths, everything=True):
    pairspec.review_page("review.html", paths, everything=everything)
    return json.loads(re.search(r'id="data">(.*?)</script>', Path("review.html").read_text("utf-8"), re.DOTALL)[1])


def returned(data, reviewer, decisions, *, file=None, minute=0, answers=None):
    """By id: accept, drop, swap (the two labels), a list of labels, or the fields themselves."""
    rows = []
    for pair in (pair for pair in data["pairs"] if pair["id"] in decisions):
        said = pair["labels"][::-1] if decisions[pair["id"]] == "swap" else decisions[pair["id"]]
        fields = {"action": "relabel", "labels": said} if isinstance(said, list) else said
        own = (answers or {}).get(pair["id"], said if isinstance(said, list) else [x or None for x in pair["labels"]])
        row = {"id": pair["id"], "key": pair["key"], "options": data["questions"][pair["question"]]["key"]}
        rows.append(
            row | {"shown": pair["labels"], "answers": own} | ({"action": said} if isinstance(said, str) else fields)
        )
    head = {name: data[name] for name in ("format", "version", "page")}
    head |= {"reviewer": reviewer, "reviewer_id": sha256(reviewer.encode()).hexdigest()[:16]}
    path = Path(file or f"{reviewer}.json")
    path.write_text(json.dumps(head | {"saved": f"2027-01-04T10:{minute:02}:00.000Z", "decisions": rows}))
    return path


def snapshot():
    return {path: path.read_bytes() for folder in ("specs", "items") for path in Path(folder).glob("*")}


def write_pairs(size, path="items/set.jsonl", **fields):
    rows = [
        {"id": f"p{n}{half}", "pair_id": f"p{n}", "state": f"Order {n} came {word}.", "question": "Refund?"}
        | {"options": ["deny", "refund", "swap"], "gold": gold}
        | fields
        for n in range(size)
        for half, word, gold in (("a", "broken", "refund"), ("b", "intact", "deny"))
    ]
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return rows
