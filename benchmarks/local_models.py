"""`local:` models beside plain one-item loops: the same items, weights and threads.

    python benchmarks/local_models.py [ITEMS] [--limit N] [--threads N] [--model causal|nli]
    python benchmarks/local_models.py REVIEWS --model classifier --limit 872

Needs the `local` extra. Loading is not timed. Ours is timed from the items to the stored answers, so it pays for
planning and storing too. The two take turns, so that other load on the machine falls on both. For the
classifier, REVIEWS are items whose options are `negative` and `positive`, as `pairs import --task sst2` writes them.
"""

import argparse
import json
import string
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer, pipeline

from pairspec import Project
from pairspec.api.inputs import load
from pairspec.runners.prompts.chat import SYSTEM
from pairspec.runners.providers.local.texts import classifier_texts

CAUSAL = "HuggingFaceTB/SmolLM2-135M-Instruct"
NLI = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def causal_loop(source=CAUSAL):
    """One forward pass an item."""
    tokenizer = AutoTokenizer.from_pretrained(source)
    model = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)

    @torch.inference_mode()
    def probabilities(item):
        options = [
            {"label": letter, "key": key, "description": description or key.replace("_", " ")}
            for letter, (key, description) in zip(string.ascii_uppercase, item.options, strict=False)
        ]
        task = json.dumps({"state": item.state, "question": item.question, "options": options}, ensure_ascii=False)
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": task}]
        inputs = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
        following = model(**inputs).logits[0, -1].softmax(0)
        spellings = [tokenizer.convert_tokens_to_ids([each["label"], "Ġ" + each["label"]]) for each in options]
        weights = following[torch.tensor(spellings)].sum(1)
        return (weights / weights.sum()).tolist()

    return probabilities


def nli_loop(source=NLI):
    """One forward pass an item, with its options as a batch."""
    tokenizer = AutoTokenizer.from_pretrained(source)
    model = AutoModelForSequenceClassification.from_pretrained(source, dtype=torch.float32)

    @torch.inference_mode()
    def probabilities(item):
        hypotheses = [option.description for option in item.options]
        inputs = tokenizer([item.text] * len(hypotheses), hypotheses, padding=True, return_tensors="pt")
        return model(**inputs).logits[:, model.config.label2id["entailment"]].softmax(0).tolist()

    return probabilities


def pipeline_loop(source=NLI):
    """The zero-shot pipeline of transformers, which makes one forward pass an option."""
    classify = pipeline("zero-shot-classification", source, dtype=torch.float32, device="cpu")

    def probabilities(item):
        hypotheses = [option.description for option in item.options]
        result = classify(item.text, hypotheses, hypothesis_template="{}")
        return [result["scores"][result["labels"].index(hypothesis)] for hypothesis in hypotheses]

    return probabilities


def label_loop(source=CLASSIFIER):
    """The text-classification pipeline of transformers, one item at a time."""
    classify = pipeline("text-classification", source, dtype=torch.float32, device="cpu", top_k=None)

    def probabilities(item):
        scores = {each["label"].lower(): each["score"] for each in classify(classifier_texts(item.state))[0]}
        return [scores[key] for key in item.keys]

    return probabilities


def compare(source, makers, items):
    loops = {maker.__name__: maker(source) for maker in makers}
    seconds, probs = Counter(), {name: [] for name in ("pairs", *loops)}
    with tempfile.TemporaryDirectory() as store, Project(store).client() as client:
        (plan,) = client.plans(f"local:{source}", "default", items)
        plan.provider.prepare()
        plan.provider.prepare = lambda: None

        def ours(some):
            (run,) = client.ask([plan], some)
            return [[run.answers[item.id].probs[key] for key in item.keys] for item in some]

        left = iter(items)
        for size in plan.provider.batch_sizes(map(plan.variant.prompt, items)):
            some = list(islice(left, size))
            for name, found in probs.items():
                began = time.process_time()
                found += ours(some) if name == "pairs" else map(loops[name], some)
                seconds[name] += time.process_time() - began

    print(f"\n{source}: {len(items)} items, {torch.get_num_threads()} thread(s)")
    print(f"{'':14}{'CPU s':>8}{'ratio':>8}{'accuracy':>10}{'same answer':>13}{'largest gap':>13}")
    for name, found in probs.items():
        rows = [(torch.tensor(a), torch.tensor(b)) for a, b in zip(found, probs["pairs"], strict=True)]
        right = sum(item.keys[theirs.argmax()] == item.gold for item, (theirs, _) in zip(items, rows, strict=True))
        same = sum(bool(theirs.argmax() == own.argmax()) for theirs, own in rows)
        gap = max((theirs - own).abs().max() for theirs, own in rows)
        ratio = seconds[name] / seconds["pairs"]
        print(f"{name:14}{seconds[name]:8.1f}{ratio:8.2f}{right / len(items):10.1%}{same:13}{gap:13.1e}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("items", nargs="?", default=Path(__file__).parents[1] / "items")
    parser.add_argument("--limit", type=int, default=30, help="pairs to sample")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--model", choices=["causal", "nli", "classifier"])
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    if arguments.model == "classifier":
        compare(CLASSIFIER, [label_loop], load([arguments.items], limit=arguments.limit))
        return
    # The loops know only choices whose options are described.
    items = [
        item
        for item in load([arguments.items], limit=arguments.limit)
        if item.type != "noul" and all(option.description for option in item.options)
    ]
    if arguments.model != "nli":
        compare(CAUSAL, [causal_loop], items)
    if arguments.model != "causal":
        compare(NLI, [nli_loop, pipeline_loop], items)


if __name__ == "__main__":
    main()
