import pytest
import torch
from transformers import pipeline

from benchmarks.local_models import NLI, nli_loop, pipeline_loop
from pairspec.items.item import Option
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.local.open_weights import loading
from tests.local.samples import CHOICES, YES_OR_NO, assert_as, item, tiny_nli, with_options

pytestmark = pytest.mark.local

RELATIVE = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "pooler_hidden_size": 32}
BART = {
    "decoder_layers": 1,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 32,
    "decoder_ffn_dim": 32,
    "init_std": 0.3,
}


def test_the_real_model_answers_every_question_type_rightly_and_as_the_pipeline_does(answers):
    # Past 128 tokens, DeBERTa puts distances in buckets.
    far = item("far", "Where is my parcel? " + "I have waited and waited. " * 25, "delivery")
    found = answers(f"local:{NLI}", [*CHOICES, far, *YES_OR_NO])
    assert_as(pipeline_loop(), found, [*CHOICES, far])
    assert {name: answer.key for name, answer in found.items()} == {
        each["id"]: each["gold"] for each in [*CHOICES, far, *YES_OR_NO]
    }
    assert all(answer.mass is None for answer in found.values())


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [
        ("bert", {}),
        ("roberta", {}),
        ("bart", BART),
        ("deberta-v2", {"pooler_hidden_size": 32}),
        ("deberta-v2", RELATIVE),
        ("deberta-v2", RELATIVE | {"position_buckets": 32, "share_att_key": True, "conv_kernel_size": 3}),
        ("deberta-v2", RELATIVE | {"pos_att_type": ["c2p"], "max_relative_positions": 8}),
        ("deberta-v2", RELATIVE | {"pos_att_type": ["p2c"], "position_buckets": 16, "norm_rel_ebd": "layer_norm"}),
        ("deberta-v2", RELATIVE | {"pos_att_type": None}),
        ("deberta-v2", RELATIVE | {"relative_attention": False}),
    ],
)
def test_other_architectures_are_answered_as_by_a_plain_loop(answers, model_type, settings):
    found = answers(tiny_nli("tiny", model_type, **settings), CHOICES)
    assert_as(nli_loop("tiny"), found, CHOICES)


@pytest.mark.parametrize("labels", [("contradiction", "neutral", "entailment"), ("ENTAILMENT", "not_entailment")])
@pytest.mark.parametrize("variant", ["default", "reversed"])
def test_yes_is_entailment_against_contradiction(answers, labels, variant):
    described = YES_OR_NO[1] | {"options": [{"key": "yes", "description": "It is an animal."}, {"key": "no"}]}
    found = answers(tiny_nli("tiny", labels=labels), [YES_OR_NO[0], described], "--variant", variant)
    classify = pipeline("zero-shot-classification", "tiny", dtype=torch.float32, hypothesis_template="{}")
    for each, hypothesis in [(YES_OR_NO[0], YES_OR_NO[0]["question"]), (described, "It is an animal.")]:
        (expected,) = classify(each["state"], [hypothesis])["scores"]
        assert found[each["id"]].probs["yes"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("labels", [("contradiction", "neutral", "entailment"), ("entailment", "not_entailment")])
@pytest.mark.parametrize("fields", [("premise", "hypothesis"), ("sentence1", "sentence2")])
def test_an_nli_item_is_read_as_the_model_was_trained_to(answers, labels, fields):
    premise, hypothesis = "A dog runs on a beach.", "An animal is outside."
    options = [{"key": key} for key in ("entailment", "neutral", "contradiction")]
    asked = item("1", {fields[1]: hypothesis, fields[0]: premise}, "entailment", options=options)
    found = answers(tiny_nli("tiny", labels=labels), [asked])["1"]
    scored = pipeline("text-classification", "tiny", top_k=None)([{"text": premise, "text_pair": hypothesis}])[0]
    expected = {each["label"]: each["score"] for each in scored}
    if "not_entailment" in expected:
        expected["neutral"] = expected["contradiction"] = expected.pop("not_entailment") / 2
    assert found.probs == pytest.approx(expected, abs=1e-4)


def test_bare_keys_get_the_wording_of_the_pipeline(answers):
    found = answers(tiny_nli("tiny"), CHOICES[:2], "--variant", "keys_only")
    expected = pipeline("zero-shot-classification", "tiny")(CHOICES[0]["state"], ["billing", "delivery", "login"])
    assert found["1a"].probs == pytest.approx(dict(zip(expected["labels"], expected["scores"], strict=True)), abs=1e-4)


def test_255_options(answers):
    found = answers(tiny_nli("tiny"), [with_options(255)])
    assert_as(nli_loop("tiny"), found, [with_options(255)])


def test_an_item_past_the_limit_fails_alone_and_is_not_cut(answers):
    model, big = tiny_nli("tiny"), item("big", "word " * 510)
    found = answers(model, [CHOICES[0], big, CHOICES[1]], status=3)
    assert [answer.status for answer in found.values()] == ["answered", "failed", "answered"]
    assert "the model takes 512" in found["big"].detail
    assert answers(model, [big], status=3)["big"].status == "failed"


def test_a_control_token_in_an_item_stays_text():
    tiny_nli("tiny")
    scorer, _ = loading.load("tiny")
    for row in scorer.encode(Prompt("One [SEP] two", "Which?", (Option("a"), Option("b")))).rows:
        assert row["input_ids"].count(scorer.tokenizer.sep_token_id) == 2
