"""The benchmark's 37 tasks, on made-up rows in the hub's layouts and on the real rows that are to hand."""

import json
import re
from collections import Counter
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
import yaml

from pairspec.api.importing import import_items
from pairspec.api.inputs import load
from pairspec.core.errors import PairsError
from pairspec.items.importing.task import benchmark_tasks, find_task, load_task, shipped_tasks
from tests.items.benchmark_rows import LAYOUTS
from tests.items.samples import save


def write_parquet(path, rows, names):
    features = {column: {"names": classes, "_type": "ClassLabel"} for column, classes in names.items()}
    table = pyarrow.Table.from_pylist(rows)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pyarrow.parquet.write_table(table.replace_schema_metadata(metadata), path)
    return path


def test_all_37_ship_and_are_listed(pairs):
    assert {file.stem for file in benchmark_tasks()} == set(LAYOUTS) and len(LAYOUTS) == 37
    assert set(shipped_tasks()) <= set(pairs("import", "--help").stdout.split())


@pytest.mark.parametrize("task", LAYOUTS)
def test_a_row_in_the_hubs_layout(task):
    row, state, golds, names = LAYOUTS[task]
    row = row | {"subject": "first_part"} if "subject" in state else row
    items = import_items(write_parquet("d.parquet", [row], names), task, out="o.yaml").items
    assert (list(items[0].state.items()), [item.gold for item in items]) == (list(state.items()), golds)
    assert load("o.yaml") == items
    assert {name for item in items for name in re.findall("`(.+?)`", item.question)} <= set(state)
    assert {item.extra["data_set"] for item in items} == {task}


def made(task, *changes, **settings):
    row, _, _, names = LAYOUTS[task]
    return import_items(write_parquet("d.parquet", [row | each for each in changes or [{}]], names), task, **settings)


def test_options_are_those_of_the_study():
    assert made("clinc150").items[0].keys == ["weather", "timer", "oos"]
    assert made("banking77").items[0].keys[:2] == ["Refund_not_showing_up", "activate_my_card"]
    assert made("hellaswag").items[0].options[0].description == "pour. Drink"
    with pytest.raises(PairsError, match="numbers, with no names"):
        import_items([{"text": "a", "intent": 0}, {"text": "b", "intent": 1}], "clinc150")


def test_rows_that_the_study_drops_are_dropped():
    dropped = [([], []), (["a", "a"], [1, 0]), (["a", "b"], [0, 0]), (list(map(str, range(256))), [1] * 256)]
    result = made("bigbench", {}, *({"multiple_choice_targets": a, "multiple_choice_scores": b} for a, b in dropped))
    assert ([(item.gold, item.extra["also_right"]) for item in result.items], result.filtered) == ([("B", ["C"])], 4)
    for task, change in {"ceval": "answer", "winogrande": "answer", "arc": "answerKey"}.items():
        assert [item.line for item in made(task, {change: ""}, {}).items] == [2]


def test_only_the_headline_question_is_marked():
    toxic, rating = made("toxigen").items
    assert (toxic.extra["headline"], "headline" in rating.extra, toxic.group) == ("accuracy", False, rating.group)
    assert rating.extra["gold_score"] == pytest.approx(8 / 3)
    assert made("toxigen", {"toxicity_ai": 2.2, "toxicity_human": 3.3}).items[0].gold == "no"


def test_sts_ratings_are_never_read_on_the_wrong_scale():
    rows = [{"sentence1": f"a{n}", "sentence2": "b", "score": n / 10} for n in range(11)]
    assert [item.extra["gold_score"] for item in import_items(rows, "stsb").items] == [n / 2 for n in range(11)]
    with pytest.raises(PairsError, match="run from 0 to 1, and do not span the range 0 to 5"):
        import_items(rows, "stsb", label="score")
    assert len(import_items(rows, "stsb", label="score", partial_range=True).items) == 11
    with pytest.raises(PairsError, match="is not from 0 to 5"):
        import_items([row | {"score": 5 * row["score"]} for row in rows], "stsb")


def test_the_flags_that_the_released_tasks_suggested():
    assert import_items(save("a.csv", "text,category\nHi,age_limit\n"), "banking77", label="category").items
    assert import_items([{"question": "q", "passage": "p", "label": 0}], "boolq", label="label").items[0].gold == "no"
    assert import_items([LAYOUTS["mmlu"].row], "mmlu", family="exam").items[0].family == "exam"


@pytest.mark.parametrize(
    ("file", "task", "rows", "answers"),
    [
        ("sst2_dev.tsv", "sst2", 872, 2),
        ("sib200_eng_Latn_test.tsv", "sib200", 204, 7),
        ("banking77_test.csv", "banking77", 3080, 77),
    ],
)
def test_real_rows(shared_data, file, task, rows, answers):
    items = import_items(shared_data / "labelled" / file, task).items
    assert (len(items), len({item.gold for item in items}), len(items[0].options)) == (rows, answers, answers)


def test_without_a_file_the_task_needs_a_source(pairs):
    assert "Name a file, or a data set with --task" in pairs("import").stderr
    assert "has no `source` to fetch" in pairs("import", "--task", "cad-nli").stderr
    assert "--label does not go with --task all" in pairs("import", "--task", "all", "--label", "x").stderr
    assert "is not a folder" in pairs("import", "--task", "all", "--out", "all.jsonl").stderr


@pytest.fixture
def offline(monkeypatch, project):
    """The library reads a folder ./OWNER/NAME in place of the hub's data set, and may not look further."""
    import datasets
    import huggingface_hub.constants

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", project / "cache")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)


def lay_out(task, root=".", rows=3):
    """A folder with the data set's configurations and splits, as the hub has them."""
    import datasets

    source, (row, _, _, names) = load_task(find_task(task), {}).source, LAYOUTS[task]
    folder = Path(root, source.name)
    subsets = ["first_part", "second_part", *source.skip] if source.subsets == "all" else source.subsets or ["default"]
    data = datasets.Dataset.from_list([row] * rows)
    for column, classes in names.items():
        data = data.cast_column(column, datasets.ClassLabel(names=classes))
    folder.mkdir(parents=True)
    data.to_parquet(folder / "rows.parquet")
    files = [{"split": split, "path": "rows.parquet"} for split in (*source.test, *source.dev)]
    card = {"configs": [{"config_name": subset, "data_files": files} for subset in subsets]}
    (folder / "README.md").write_text(f"---\n{yaml.safe_dump(json.loads(json.dumps(card)))}---\n")
    return folder


@pytest.mark.local
def test_a_task_fetches_its_test_splits_and_pools_them(pairs, offline):
    lay_out("anli")
    assert pairs("import", "--task", "anli", "--dev", 2, "--limit", 7).exit_code == 0
    first = load()
    assert Counter(item.extra["split"] for item in first) == {"test": 7, "dev": 2}
    assert all(item.id.startswith(f"anli-{item.extra['source_split']}-") for item in first)
    assert all(("headline" in item.extra) == (item.extra["split"] == "test") for item in first)
    assert pairs("import", "--task", "anli", "--force").exit_code == 0
    assert {item.id for item in first if item.extra["split"] == "test"} < {item.id for item in load()}
    assert {item.extra["source_split"] for item in import_items(task="anli", split="dev").items} == {
        f"dev_r{n}" for n in (1, 2, 3)
    }
    assert "has no split 'train'" in pairs("import", "--task", "anli", "--split", "train", "--force").stderr


@pytest.mark.local
def test_configurations_are_pooled_under_their_names(offline):
    folder = lay_out("mmlu", rows=1)
    items = import_items(task="mmlu").items
    assert [(item.id, item.family, item.extra["subset"], item.state["subject"]) for item in items] == [
        ("mmlu-first_part-1", "first_part", "first_part", "first part"),
        ("mmlu-second_part-1", "second_part", "second_part", "second part"),
    ]
    assert import_items(folder, "mmlu").items == items
    assert [item.id for item in import_items(folder, "mmlu", subset="first_part", split="test").items] == ["mmlu-1"]


@pytest.mark.local
def test_the_whole_benchmark_goes_on_past_a_missing_set(pairs, offline):
    for task in LAYOUTS.keys() - {"llm-aggrefact"}:
        lay_out(task)
    first = pairs("import", "--task", "all", "--limit", 2, "--format", "json")
    result = json.loads(first.stdout)
    assert (first.exit_code, list(result["failed"]), len(result["imported"])) == (3, ["llm-aggrefact"], 36)
    assert "[37/37] winogrande" in first.stderr
    lay_out("llm-aggrefact", "mirror")
    second = pairs("import", "mirror", "--task", "all", "--limit", 2)
    assert (second.exit_code, "Imported 1 data set, kept 36" in second.stdout) == (0, True)
    for task, (_, state, golds, _) in LAYOUTS.items():
        items = load(f"items/{task}.yaml")
        assert ([item.gold for item in items], list(items[0].state)) == (golds * 2, list(state))
    rows = json.loads(pairs("run", "-m", "first", "--format", "json").stdout)["benchmark"]["data_sets"]
    assert [row["name"] for row in rows] == list(LAYOUTS)
    assert all(row["published"] for row in rows)


@pytest.mark.parametrize(
    ("task", "released"),
    [
        ("sst2", {"state": "sentence"}),
        ("goemotions", {"state": "text"}),
        ("mmlu", {"state": "question"}),
        ("boolq", {"state": "passage", "question_column": "question"}),
        ("belebele", {"state": ["flores_passage", "question"]}),
    ],
)
def test_rows_keep_their_ids_and_splits_when_their_state_changes_shape(task, released):
    rows = [
        LAYOUTS[task].row
        | dict.fromkeys(["sentence", "text", "question"], f"w{n}")
        | dict.fromkeys(["passage", "flores_passage"], f"p{n // 2}")
        | {"subject": "high_school_sums"}
        for n in range(20)
    ]
    before = import_items(rows, task, out="items", **released).items
    after = import_items(rows[::-1], task, out="items", force=True).items
    assert before[0].state != after[-1].state
    marks = [
        {item.id: (item.extra["split"], re.findall(r"w\d+", (item.text + item.question).lower())) for item in items}
        for items in (before, after)
    ]
    assert marks[0] == marks[1]


def test_a_missing_column_is_named_beside_all_that_the_file_has():
    with pytest.raises(PairsError, match="no column 'sentence' among: body, label"):
        import_items(write_parquet("d.parquet", [{"body": "a", "label": 0}], {}), "sst2")
