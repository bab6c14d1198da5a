"""A damaged file is read or refused; it never gives a traceback. PAIRS_FUZZ_CASES sets how many are tried."""

import io
import os
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from pairspec.api.importing import import_items
from pairspec.api.inputs import load
from pairspec.core.errors import PairsError
from pairspec.items.formats.answers import ANSWER_COLUMNS, ANSWER_FIELDS, read_answers
from pairspec.items.formats.write import write_items, write_rows
from tests.items.samples import FORMATS, pair, row, save

CASES = int(os.environ.get("PAIRS_FUZZ_CASES", "20"))
ITEMS = load([*pair(state={"day": [31, "é"]}, note=1.5), row("n", type="noul", options=None, gold="no")])
ANSWERS = [
    {"item_id": "pa", "key": "deny", "probs": {"deny": 0.6, "refund": 0.4}, "latency_ms": 12.5, "model": "m"},
    {"item_id": "pb", "status": "failed", "detail": "busy"},
    {"item_id": "n", "probs": 0.25},
]
SCRAPS = [
    *(bytes([byte]) for byte in b"\"',;|:\t\r\n []{}&*!?#-=<>\\\x00\x81\xff"),
    *b"null true NaN 1e999 -1 [] {} [[]] {{}} \\ud800 &a *a <<: --- items: options gold \xef\xbb\xbf \xff\xfe".split(),
    b"9" * 5000,
]


def damaged(data, draw):
    for _ in range(draw.choice([1, 1, 2, 5])):
        start = draw.randrange(len(data) + 1)
        end = start + draw.choice([0, 0, 1, 4, 8, 30])
        elsewhere = draw.randrange(len(data) + 1)
        data = data[:start] + draw.choice([b"", draw.choice(SCRAPS), data[elsewhere : elsewhere + 12]]) + data[end:]
    return data


def damaged_inside(workbook, draw):
    """Most damage to an archive fails its checksum, and never reaches the sheet's reader."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(packed, "w") as new:
        target = draw.choice([draw.choice(old.namelist()), "xl/worksheets/sheet1.xml"])
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), draw) if name == target else old.read(name))
    return packed.getvalue()


def write_and_reread(items):
    write_items(items, Path("again.jsonl"))
    assert load("again.jsonl") == items


@pytest.mark.parametrize("suffix", FORMATS)
def test_damage_gives_no_traceback(suffix):
    draw, path = random.Random(suffix), Path(f"a{suffix}")
    write_items(ITEMS, path)
    items = path.read_bytes()
    write_rows(ANSWERS, path, ANSWER_FIELDS, ANSWER_COLUMNS)
    answers = path.read_bytes()
    task = {"state": "state", "label": "gold", "question": "{label}?", "pair_by": "pair_id", "skip_invalid": True}
    readers = [
        (items, lambda: load(path)),
        (
            items,
            lambda: import_items(path, **task, **draw.choice([{"choices": "options"}, {"multi_label": True}])).items,
        ),
        (answers, lambda: read_answers(path, ITEMS) and None),
    ]
    for _ in range(CASES):
        for data, read in readers:
            save(path, (draw.choice([damaged, damaged_inside]) if suffix == ".xlsx" else damaged)(data, draw))
            found = None
            with suppress(PairsError):
                found = read()
            if found:
                write_and_reread(found)
