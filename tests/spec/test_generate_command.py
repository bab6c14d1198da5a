import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pairspec.api.generating import generate
from pairspec.api.inputs import load
from tests.spec.specs import PAIR, SPEC, template, write_spec

MIXED = template("{{ who }}: {{ days }}", fill={"who": ["Łódź ≤ 日", "b\nc", "d"]}, pairs=3) + "pairs:\n" + PAIR
ITEMS = Path("items/shop.yaml")


def change(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("out", ["items", "all.yaml", "deep/all.jsonl"])
def test_what_is_written_loads_as_what_was_generated(pairs, out):
    write_spec(MIXED + "canary: c-1\n")
    write_spec(SPEC.replace("shop", "other"), "other")
    result = json.loads(pairs("generate", "--out", out, "--format", "json").stdout)
    assert (result["items"], result["pairs"], result["warnings"]) == (10, 5, [])
    assert load(out) == generate(out=None).items
    extra = load(out)[-1].extra
    assert set(extra) == {"canary", "split", "rule", "fact", "steps", "why"}
    assert (extra["canary"], extra["rule"], extra["fact"], extra["steps"]) == ("c-1", "t/1", "days", 1)


def test_the_same_seed_gives_the_same_bytes_in_any_process():
    write_spec(MIXED)
    for out, hash_seed in (("a", "1"), ("b/c", "2")):
        call = f"from pairspec.api.generating import generate; generate(out='{out}', seed=5, pairs=40)"
        subprocess.run([sys.executable, "-c", call], env=os.environ | {"PYTHONHASHSEED": hash_seed}, check=True)
    assert Path("a/shop.yaml").read_bytes() == Path("b/c/shop.yaml").read_bytes()


def test_a_changed_spec_replaces_its_untouched_items(pairs):
    write_spec()
    assert pairs("generate").stdout == f"{ITEMS}: 1 pair\n"
    assert pairs("generate").stdout == f"{ITEMS}: 1 pair, unchanged\n"
    write_spec(SPEC + PAIR)
    assert pairs("generate").stdout == f"{ITEMS}: 2 pairs\n"


@pytest.mark.parametrize(
    ("out", "file", "old", "new"),
    [
        ("items", ITEMS, "30 days", "29 days"),
        ("items", ITEMS, "    gold: deny\n", "    gold: deny\n    signed_off: v1\n"),
        ("items", ITEMS, "items:", "items: ["),
        ("items", ITEMS, "checksum:", "# checksum:"),
        ("flat.jsonl", "flat.jsonl", "30 days", "29 days"),
        ("flat.jsonl", "flat.jsonl", "\n", "\n{\n"),
    ],
)
def test_a_hand_edit_is_kept_unless_forced(pairs, out, file, old, new):
    write_spec()
    pairs("generate", "--out", out)
    change(file, old, new)
    edited = Path(file).read_bytes()
    write_spec(SPEC.replace("shop", "first"), "first")
    result = pairs("generate", "--out", out)
    assert (result.exit_code, Path(file).read_bytes()) == (2, edited)
    assert f"{file}: was " in result.stderr and "--force" in result.stderr
    assert not Path("items/first.yaml").exists()
    assert pairs("generate", "--out", out, "--force").exit_code == 0
    assert {(item.pair_id, item.state) for item in load(out)} == {
        (i.pair_id, i.state) for i in generate(out=None).items
    }


@pytest.mark.parametrize(
    ("out", "old", "new"), [("x.yaml", "items:\n", "\n# Mine\nitems:  \n"), ("x.jsonl", '"id":', ' "id" : ')]
)
def test_comments_and_layout_are_no_edit(pairs, out, old, new):
    write_spec(MIXED)
    pairs("generate", "--out", out)
    change(out, old, new)
    Path(out).write_bytes(Path(out).read_bytes().replace(b"\n", b"\r\n"))
    assert "unchanged" in pairs("generate", "--out", out).stdout
    assert "3 pairs\n" in pairs("generate", "--out", out, "--pairs", 2).stdout


def test_a_file_left_over_is_pointed_out_and_kept(pairs):
    spec = write_spec()
    other = write_spec(SPEC.replace("shop", "other"), "other")
    pairs("generate")
    assert pairs("generate", spec).stderr == ""
    write_spec(SPEC.replace("shop", "store"))
    other.unlink()
    warnings = pairs("generate").stderr
    assert f"{ITEMS}: left over from shop.yaml" in warnings and "left over from other.yaml" in warnings
    assert ITEMS.exists()


def test_faults_of_all_specs_come_together_and_nothing_is_written(pairs):
    write_spec(SPEC.replace("shop", "good"), "good")
    write_spec(SPEC.replace("gold: deny", 'gold: "\\e[31m"'), "a")
    write_spec("family: [", "b")
    write_spec(SPEC.replace("shop", "Good"), "twin")
    result = pairs("generate")
    assert result.exit_code == 2
    assert [Path(line.removeprefix("Error: ").split(":")[0]).stem for line in result.stderr.splitlines()] == [
        "a",
        "b",
        "twin",
    ]
    assert "\x1b" not in result.stderr
    assert not Path("items").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "specs", "--force"], "would replace this spec"),
        (["nowhere"], "no such file"),
        (["items"], "not a spec"),
    ],
)
def test_a_wrong_call_is_explained(pairs, arguments, message):
    spec = write_spec()
    pairs("generate")
    result = pairs("generate", *arguments)
    assert (result.exit_code, spec.read_text()) == (2, SPEC)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("ago.", "ago, é order #12.", ":5: the text 'It came 30 days ago, é order' ends at '#12'"),
        ("It came", "Order #12 came", ":5: the text 'Order' ends at '#12'"),
        ("Money back", "Money, or credit", ":3: the text 'Money' ends at the comma"),
        ('with: "31"', "with: 3,100", ":7: the text '3' ends at the comma"),
        ("ago.", "ago.  # 12, or so", None),
        ("It came 30 days ago.", '"Order #12, 30 days" #kept', None),
    ],
)
def test_text_that_yaml_cuts_short_is_pointed_out(pairs, old, new, said):
    write_spec(SPEC.replace(old, new))
    for command in ("lint", "generate"):
        warnings = pairs(command).stderr
        assert said in warnings if said else warnings == ""


@pytest.mark.parametrize(
    ("values", "test", "status", "said"),
    [
        (["pro", "free"], "x == 'Pro'", 2, "Write 'pro'"),
        (["yes", "no"], "true != x", 2, "Write 'yes'"),
        ([404, 500], "x in ['404']", 2, "without quotes"),
        (["404", "gone"], "x == 404", 2, "Write '404'"),
        (["2026-03-01", "2026-03-02"], "x == '1 March'", 2, "YYYY-MM-DD"),
        (["pro", "free"], "x in ['pro', 'team']", 0, "never equals 'team'"),
        (["Y", "N"], "not x", 0, "counts as true for all of 'Y', 'N'"),
        (["yes", "no"], "x and x != 'no'", 0, None),
        ([1.5, 2], "x == 1.5", 0, None),
    ],
)
def test_a_comparison_that_never_holds_does_not_pass_in_silence(pairs, values, test, status, said):
    facts = {"x": values, "days": {"range": [1, 90]}}
    write_spec(template("{{ x }} {{ days }}", facts, when=f"{test} or days > 30", pairs=1))
    result = pairs("generate")
    assert result.exit_code == status and (said in result.stderr if said else result.stderr == "")
