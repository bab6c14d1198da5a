"""A sequence classifier with labels of its own, in `local:` and as a pipeline."""

import csv
import json
from pathlib import Path

import pytest
from transformers import pipeline

from benchmarks.local_models import CLASSIFIER
from pairspec import run
from tests.local.samples import CHOICES, item, tiny_nli

pytestmark = pytest.mark.local

TEXTS = [each for each in CHOICES[:5] if isinstance(each["state"], str)]
OWN = ("BILLING", "Delivery", "login")


def scores(classify, text):
    return {each["label"].lower(): each["score"] for each in classify([text], top_k=None)[0]}


@pytest.mark.parametrize("model_type", ["bert", "roberta", "distilbert", "deberta-v2", "gpt2"])
def test_it_gives_what_the_pipeline_gives(answers, model_type):
    found = answers(tiny_nli("tiny", model_type, labels=OWN, tokenizer=CLASSIFIER), TEXTS)
    classify = pipeline("text-classification", "tiny")
    as_it_is = run(TEXTS, {"pipe": classify}).runs[0].run.answers
    for each in TEXTS:
        expected = pytest.approx(scores(classify, each["state"]), abs=1e-4)
        assert found[each["id"]].probs == expected and as_it_is[each["id"]].probs == expected


def test_an_input_with_one_field_or_a_text_pair_is_read_without_its_json(answers):
    model = tiny_nli("tiny", labels=OWN, tokenizer=CLASSIFIER)
    classify = pipeline("text-classification", "tiny")
    for state, plain in [
        ({"review": "It is late."}, "It is late."),
        ({"premise": "It is late.", "hypothesis": "No."}, {"text": "It is late.", "text_pair": "No."}),
    ]:
        items = [TEXTS[0] | {"state": state, "pair_id": None}]
        expected = {each["label"].lower(): each["score"] for each in classify([plain], top_k=None)[0]}
        for found in (answers(model, items), run(items, {"pipe": classify}).runs[0].run.answers):
            assert found[items[0]["id"]].probs == pytest.approx(expected, abs=1e-6)


def test_other_labels_are_mapped_with_no_second_pass(answers):
    model = tiny_nli("tiny", labels=("LABEL_0", "LABEL_1", "LABEL_2"), tokenizer=CLASSIFIER)
    before = answers(model, TEXTS, store="kept")["1a"]
    assert before.status == "unreadable" and "`labels`" in before.detail
    labels = {"LABEL_0": "billing", "LABEL_1": "login", "LABEL_2": "login"}
    Path("pairs.yaml").write_text(json.dumps({"models": {model: {"labels": labels}}}))
    after, own = (
        answers(model, TEXTS, store="kept")["1a"],
        scores(pipeline("text-classification", "tiny"), TEXTS[0]["state"]),
    )
    assert (after.call, after.probs["login"]) == (before.call, pytest.approx(1 - own["label_0"], abs=1e-4))


def test_a_multi_label_model_is_a_tagger(answers):
    model = tiny_nli("tiny", labels=OWN, tokenizer=CLASSIFIER, problem_type="multi_label_classification")
    tags = [
        item(tag, "Late.", "yes", type="noul", options=None, question=f"{tag}?", label=tag)
        for tag in map(str.lower, OWN)
    ]
    found = {tag: answer.probs["yes"] for tag, answer in answers(model, tags).items()}
    assert found == pytest.approx(scores(pipeline("text-classification", "tiny"), "Late."), abs=1e-4)


def test_a_zero_shot_pipeline_as_it_is():
    tiny_nli("tiny", tokenizer=CLASSIFIER)
    classify = pipeline("zero-shot-classification", "tiny")
    found = run(TEXTS, {"pipe": classify}).runs[0].run.answers
    for each in TEXTS:
        own = classify(each["state"], ["billing", "delivery", "login"])
        assert found[each["id"]].probs == pytest.approx(dict(zip(own["labels"], own["scores"], strict=True)), abs=1e-4)


def test_sst2(answers, shared_data):
    with (shared_data / "labelled" / "sst2_dev.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    keys = ["negative", "positive"]
    items = [item(str(n), row["sentence"], keys[int(row["label"])], options=keys) for n, row in enumerate(rows)]
    found = answers(f"local:{CLASSIFIER}", items)
    assert (sum(found[each["id"]].key == each["gold"] for each in items), len(items)) == (794, 872)
