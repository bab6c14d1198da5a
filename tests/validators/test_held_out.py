import json
from pathlib import Path
from random import Random

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from pairspec.validators import leaks
from pairspec.validators.suite import CorpusText
from tests.validators.sets import in_pairs, reworded, save, sound, words

ROWS = sound()
TEXT = ROWS[14]["state"]
FILLER = [" ".join(words(Random(seed), 20)) for seed in range(5)]
START, END = TEXT[:69], TEXT[70:]


@pytest.mark.parametrize(
    ("name", "head", "content"),
    [
        ("train.txt", "", TEXT),
        ("train.txt", "", TEXT.upper().replace(" ", ", ")),
        ("train.txt", "", reworded(TEXT, 1, 9, 20)),
        ("prompt.md", "", f"Example: {TEXT} -> refund. {FILLER[0]}"),
        ("train.txt", "", f"{START}\n{END}"),
        ("train.jsonl", '{"a": 1}', json.dumps({"messages": [{"role": "user", "content": f"Rules\n{START}\n{END}"}]})),
        ("train.json", "[1,", json.dumps({"text": TEXT}) + "]"),
        ("train.csv", "text,label", f'"{reworded(TEXT, 3)}",deny'),
        ("train.tsv", "premise\thypothesis", f"{START}\t{END}"),
    ],
)
def test_a_leak_is_found_with_its_place(lint, name, head, content):
    Path(name).write_text(f"{head or FILLER[1]}\n{content}\n")
    (finding,) = lint(ROWS, "--against", name)
    assert (finding["rule"], finding["pair_id"]) == ("not-held-out", "desk7")
    assert f"{name}:2" in finding["message"]


def test_related_text_passes(found):
    Path("train.txt").write_text("\n".join([*FILLER, reworded(TEXT, *range(8)), START]))
    assert found(ROWS, "--against", "train.txt") == []


def test_a_shared_preamble_is_no_leak(found):
    rows, policy = sound(), " ".join(FILLER)
    for row in rows:
        row["state"] = f"{policy} {' '.join(row['state'].split()[9:16])}"
    Path("train.txt").write_text(f"{policy} where has my parcel got to today\n{rows[4]['state']}")
    assert found(rows, "--against", "train.txt") == [("not-held-out", "desk2")]


def test_short_and_unspaced_inputs(found):
    rows = sound()
    texts = [
        ("Cancel it", "Keep it"),
        ("我上周买了一台咖啡机，今天发现机器坏了", "我上周买了一台咖啡机，今天发现机器很好"),
    ]
    for (a, b), (first, second) in zip(in_pairs(rows), texts, strict=False):
        a["state"], b["state"] = first, second
    Path("train.txt").write_text("They would not cancel it for me\n我上月买了一台咖啡机 今天发现机器坏了！", "utf-8")
    assert found(rows, "--against", "train.txt") == [("not-held-out", "desk1")]
    Path("train.txt").write_text("cancel it!")
    assert found(rows, "--against", "train.txt") == [("not-held-out", "desk0")]


def test_an_unreadable_file_is_not_taken_for_a_clean_one(pairs, found):
    Path("empty.txt").touch()
    assert found(ROWS, "--against", "empty.txt") == []
    Path("train.jsonl").write_text("{oops\n")
    for name in ("train.jsonl", "absent.txt"):
        result = pairs("lint", "items.jsonl", "--against", name)
        assert (result.exit_code, name in result.stderr) == (2, True)


@given(st.integers(10, 60), st.integers(0, 500), st.randoms(use_true_random=False))
def test_the_allowed_changes_are_found_wherever_they_fall(length, before, random):
    text = [f"w{number}" for number in range(length)]
    changed = list(text)
    for _ in range(min(8, length // 3 * 3 // 5)):
        at = random.randrange(len(changed))
        changed[at : at + 1] = random.choice([[], ["other"], ["added", changed[at]]])
    passages = [
        CorpusText(word, "file", line) for line, word in enumerate(["filler"] * before + changed + ["end"] * 99)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(leaks, "CHUNK_WORDS", 50)
        assert list(leaks.leaks({"item": " ".join(text)}, passages, 8, 0.2)) == ["item"]


def test_no_file_of_a_folder_and_no_row_or_sheet_of_a_table_is_passed_over(found):
    texts = [row["state"] for row in ROWS[0:10:2]]
    Path("train").mkdir()
    Path("train/notes.txt").write_text(texts[0])
    Path("train/bare.jsonl").write_text(json.dumps(texts[1]))
    Path("train/no-header.csv").write_text(f"{texts[2]},x\nsomething else,y\n")
    with xlsxwriter.Workbook("train/book.xlsx") as book:
        for text in texts[3:]:
            book.add_worksheet().write_column("A1", ["text", text])
    assert found(ROWS, "--against", "train") == [("not-held-out", f"desk{number}") for number in range(5)]


@pytest.mark.parametrize("wrap", [lambda state: state, lambda state: {"input": state, "label": 1}])
def test_a_json_input_is_found_whatever_the_order_of_its_keys(found, wrap):
    rows = [row | {"state": {f"key{at}": word for at, word in enumerate(row["state"].split())}} for row in ROWS]
    Path("train.jsonl").write_text(json.dumps(wrap(rows[4]["state"]), sort_keys=True))
    assert found(rows, "--against", "train.jsonl") == [("not-held-out", "desk2")]


def test_a_check_that_would_not_be_made_is_refused(pairs):
    Path("train.bin").write_bytes(b"PAR1\0\0packed")
    assert "not text" in pairs("lint", save(ROWS), "--against", "train.bin").stderr
    for option, value in (("--against", "items.jsonl"), ("--answers", "items.jsonl"), ("--judge", "first")):
        result = pairs("lint", "items.jsonl", "--select", "large-edit", option, value)
        assert result.exit_code == 2 and f"{option} would check nothing" in result.stderr
