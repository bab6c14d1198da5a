"""Past a stated limit comes a refusal, within a cap on memory."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from tests.items.samples import loaded, refusal, row, save

CAPPED = """
import json, resource, sys
from pairspec.api.inputs import load
from pairspec.core.errors import PairsError
import pairspec.items.formats.workbook
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 2**28,) * 2)
messages = {}
for name in sys.argv[1:]:
    try:
        load(name)
    except PairsError as error:
        messages[name] = str(error)
print(json.dumps(messages))
"""


def nested(depth):
    return "[" * depth + "]" * depth


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is read from /proc")
def test_bombs_are_refused_under_a_memory_cap():
    with Path("huge.csv").open("wb") as sparse:
        sparse.truncate(2**30 + 1)
    save("laughs.yaml", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30)))
    save("chain.yaml", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000)))
    for name in ("deep.yaml", "deep.json", "deep.jsonl"):
        save(name, nested(100_000))
    save("faults.jsonl", "?\n" * 500_000)
    with zipfile.ZipFile("zeros.xlsx", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2**23))
    with xlsxwriter.Workbook("echo.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["x" * 32_000] * 5000)
    with xlsxwriter.Workbook("wide.xlsx") as book:
        book.add_worksheet().write_column(0, 16_383, list(range(5000)))
    expected = {
        "huge.csv": "limit of 1 GiB",
        "laughs.yaml": "aliases expand",
        "faults.jsonl": "and 9971 more",
        **dict.fromkeys(["chain.yaml", "deep.yaml", "deep.json", "deep.jsonl"], "limit of 100 levels"),
        **dict.fromkeys(["zeros.xlsx", "echo.xlsx", "wide.xlsx"], "unpacks past the limit"),
    }
    done = subprocess.run([sys.executable, "-c", CAPPED, *expected], capture_output=True, text=True, timeout=120)
    assert done.stderr == ""
    messages = json.loads(done.stdout)
    assert {name: text for name, text in expected.items() if text in messages[name]} == expected


@pytest.mark.parametrize("field", ["state", "note"])
def test_a_field_may_nest_64_levels(field):
    assert len(loaded("a.jsonl", [row(**{field: json.loads(nested(64))})])) == 1
    assert "limit of 64 levels" in refusal("a.jsonl", [row(**{field: json.loads(nested(65))})])


def test_a_long_cell_is_within_the_limits():
    [item] = loaded("a.csv", f"id,state,question,type,gold\na,{'x' * 500_000},Q,noul,no\n")
    assert len(item.state) == 500_000
