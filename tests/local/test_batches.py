"""How many items a model is given at a time, with a GPU's settings tried on the CPU."""

from itertools import accumulate

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from benchmarks.local_models import CAUSAL, causal_loop
from pairspec import Project
from pairspec.api.inputs import load
from pairspec.items.item import YES_NO, Option
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.local.huggingface import Local
from pairspec.runners.providers.local.open_weights import loading
from pairspec.runners.providers.local.open_weights.causal import Causal
from pairspec.runners.providers.local.open_weights.scorer import BATCH_OPERATIONS, GPU_TOKENS, MAX_BATCH
from pairspec.runners.watcher import Watcher
from tests.local.samples import assert_as, item, tiny_causal, tiny_nli

pytestmark = pytest.mark.local

ITEMS = [item(str(n), f"Order {n} is " + "very " * (n * 7 % 40) + "late.") for n in range(200)]


def asking(state):
    return Prompt(state, "Is it?", YES_NO, "noul")


@pytest.fixture(scope="module")
def scorer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    tiny_nli(folder)
    scorer, _ = loading.load(str(folder))
    scorer.batch_tokens = 1000
    return scorer


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    tiny_causal("tiny")
    scorer, _ = loading.load("tiny")
    scorer._shares_prefixes, scorer.pass_tokens = False, GPU_TOKENS
    monkeypatch.setattr(loading, "load", lambda _: (scorer, None))
    return scorer


@given(st.lists(st.integers(0, 3000), max_size=60))
def test_a_batch_ends_with_the_pair_that_fills_it(scorer, lengths):
    prompts = [asking("x" * length) for length in lengths]
    sizes = list(scorer.batch_sizes(prompts))
    assert sum(sizes) == len(prompts) and all(sizes)
    for size, end in zip(sizes, accumulate(sizes), strict=True):
        tokens = [scorer.characters(prompt) / 4 for prompt in prompts[end - size : end]]
        assert sum(tokens[:-2]) < 1000
        assert end == len(prompts) or (size % 2 == 0 and sum(tokens) >= 1000)


def test_many_options_and_written_replies_make_small_batches(scorer):
    many = Prompt("A short text.", "Which?", tuple(Option(f"k{n}") for n in range(255)))
    own = Prompt("A short text.", messages=[{"role": "user", "content": "{{ state }}"}])
    assert list(scorer.batch_sizes([asking("A short text.")] * 5)) == [5]
    assert list(scorer.batch_sizes([many] * 5)) == list(scorer.batch_sizes([own] * 5)) == [2, 2, 1]


def test_a_batch_of_a_small_model_is_limited_too(as_on_a_gpu):
    assert list(as_on_a_gpu.batch_sizes([asking("x")] * (MAX_BATCH + 1))) == [MAX_BATCH, 1]


def test_a_gpu_gets_several_full_passes_of_a_4b_model(monkeypatch):
    monkeypatch.setitem(BATCH_OPERATIONS, "meta", BATCH_OPERATIONS["cuda"])
    config = AutoConfig.for_model("llama", hidden_size=3072, intermediate_size=9216, num_hidden_layers=32)
    with torch.device("meta"):
        network = AutoModelForCausalLM.from_config(config)
    assert 3 < Causal(network, AutoTokenizer.from_pretrained(CAUSAL)).batch_tokens / GPU_TOKENS < 4


def test_passes_are_large_and_hardly_padded_and_answer_as_a_plain_loop(answers, as_on_a_gpu):
    passes = []
    as_on_a_gpu.network.get_input_embeddings().register_forward_pre_hook(lambda _, ids: passes.append(ids[0].shape))
    found = answers("local:tiny", ITEMS)
    needed = sum(
        len(as_on_a_gpu.encode(Prompt(each.state, each.question, each.options)).tokens) for each in load(ITEMS)
    )
    assert max(rows for rows, _ in passes) > 32
    assert max(shape.numel() for shape in passes) <= GPU_TOKENS
    assert needed <= sum(shape.numel() for shape in passes) < 1.06 * needed
    assert_as(causal_loop("tiny"), found, ITEMS[::17])


def test_each_batch_is_stored_and_shown_before_the_next_begins(as_on_a_gpu, monkeypatch):
    as_on_a_gpu.batch_tokens = GPU_TOKENS
    items, answer = load(ITEMS), Local.answer
    sizes, left_by_a_kill, shown = [], [], []

    class Progress(Watcher):
        def advanced(self, model, answers, spend):
            shown.append(answers)

    def observed(provider, requests):
        with Project("store").client(dry=True) as other:
            (forecast,) = other.forecast(other.plans("local:tiny", "default", items), items)
        left_by_a_kill.append(forecast.remaining)
        sizes.append(len(requests))
        return answer(provider, requests)

    monkeypatch.setattr(Local, "answer", observed)
    with Project("store").client(Progress()) as client:
        client.ask(client.plans("local:tiny", "default", items), items)
    assert len(sizes) > 3 and max(sizes) > 32
    assert left_by_a_kill == [len(items) - done for done in accumulate(sizes[:-1], initial=0)]
    assert shown == sizes
