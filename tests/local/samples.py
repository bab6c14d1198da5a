"""Items, and tiny models with random weights, which show a fault in the arithmetic as well as real ones do."""

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.local_models import CAUSAL, NLI
from pairspec.api.inputs import load

TOPICS = [
    {"key": "billing", "description": "This is about a payment."},
    {"key": "delivery", "description": "This is about a parcel that is late or lost."},
    {"key": "login", "description": "This is about signing in."},
]
LEVELS = [
    {"key": "1", "description": "The writer hated it."},
    {"key": "2", "description": "The writer found it average."},
    {"key": "3", "description": "The writer loved it."},
]


def item(name, state, gold="billing", **fields):
    return {"id": name, "state": state, "question": "What is it about?", "options": TOPICS, "gold": gold} | fields


CHOICES = [
    item("1a", "Hello, I am writing because my card was charged twice.", pair_id="1"),
    item("1b", "Hello, I am writing because my parcel never arrived.", "delivery", pair_id="1"),
    item("2a", {"from": "Łódź", "text": "My password is refused."}, "login", pair_id="2"),
    item("2b", {"from": "Łódź", "text": "My invoice shows the wrong amount to pay."}, pair_id="2"),
    item("long", "I have waited and waited. " * 12 + "Where is my parcel?", "delivery"),
    item("rubric", "A wonderful film, the best this year.", "3", type="score", question="How good?", options=LEVELS),
]
YES_OR_NO = [
    {"id": gold, "type": "noul", "state": state, "question": "Is this about an animal?", "gold": gold}
    for gold, state in [("yes", "The dog chased a ball."), ("no", "Interest rates rose in May.")]
]


def with_options(number):
    return item("many", "Seven.", "k7", options=[{"key": f"k{n}", "description": str(n)} for n in range(number)])


def assert_as(plain, found, items):
    for each in load(items):
        expected = dict(zip(each.keys, plain(each), strict=True))
        assert found[each.id].probs == pytest.approx(expected, abs=1e-4)
        assert found[each.id].key == max(expected, key=expected.get)


SMALL = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "initializer_range": 0.3,
}


def _save(folder, loader, tokenizer, model_type, settings, seed):
    special = {f"{name}_token_id": getattr(tokenizer, f"{name}_token_id") for name in ("pad", "bos", "eos")}
    torch.manual_seed(seed)
    config = AutoConfig.for_model(model_type, vocab_size=len(tokenizer), **SMALL | special | settings)
    loader.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return f"local:{folder}"


def tiny_causal(folder, model_type="llama", *, seed=0, tokenizer=None, **settings):
    tokenizer = tokenizer or AutoTokenizer.from_pretrained(CAUSAL)
    return _save(folder, AutoModelForCausalLM, tokenizer, model_type, settings, seed)


def tiny_nli(folder, model_type="bert", labels=("contradiction", "neutral", "entailment"), tokenizer=NLI, **settings):
    settings |= {"id2label": dict(enumerate(labels)), "label2id": {label: n for n, label in enumerate(labels)}}
    tokenizer = AutoTokenizer.from_pretrained(tokenizer)
    return _save(folder, AutoModelForSequenceClassification, tokenizer, model_type, settings, 0)
