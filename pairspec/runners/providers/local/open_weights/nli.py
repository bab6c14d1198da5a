"""An NLI model as a zero-shot classifier: the input is the premise, and each option a hypothesis."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from pairspec.items.item import Option, state_text
from pairspec.runners.prompts.variants import Prompt, meaning
from pairspec.runners.providers.local.open_weights.sequences import Row, SequenceScorer

# An item is itself an NLI question if its input has these fields and its options are among these relations.
_SENTENCE_FIELDS = (("premise", "hypothesis"), ("sentence1", "sentence2"))
_RELATIONS = {"entailment", "neutral", "contradiction"}


class Hypotheses(NamedTuple):
    rows: list[Row]
    """The premise with each hypothesis, tokenized."""
    labels: list[list[int]] | None
    """If one hypothesis serves all the options, the numbers of the model's labels that stand for each option."""


def label_number(config: Any, stem: str) -> int | None:
    return next((int(number) for number, label in config.id2label.items() if label.lower().startswith(stem)), None)


class ZeroShot(SequenceScorer[Hypotheses]):
    def __init__(self, network: Any, tokenizer: Any) -> None:
        super().__init__(network, tokenizer)
        config = network.config
        self._entails = label_number(config, "entail")
        others = [number for number in range(config.num_labels) if number != self._entails]
        self._labels = {
            relation: others if (number := label_number(config, stem)) is None else [number]
            for relation, stem in (("entailment", "entail"), ("neutral", "neutral"), ("contradiction", "contradict"))
        }

    def characters(self, prompt: Prompt) -> int:
        premise, hypotheses, _ = _as_nli(prompt)
        return sum(len(premise) + len(hypothesis) for hypothesis in hypotheses)

    def encode(self, prompt: Prompt) -> Hypotheses:
        premise, hypotheses, relations = _as_nli(prompt)
        rows = [self.row(premise, hypothesis) for hypothesis in hypotheses]
        return Hypotheses(rows, [self._labels[relation] for relation in relations] if relations else None)

    def score(self, encoded: Sequence[Hypotheses]) -> list[tuple[Any, float | None]]:
        logits = self.logits([row for each in encoded for row in each.rows])
        by_prompt = logits.split([len(each.rows) for each in encoded])
        return [(self._of_options(own, each.labels), None) for each, own in zip(encoded, by_prompt, strict=True)]

    def _of_options(self, logits: Any, labels: list[list[int]] | None) -> Any:
        if labels is None:
            return logits[:, self._entails]
        # Options that have the same label share its probability equally.
        return torch.stack([logits[0, own].logsumexp(0) - math.log(labels.count(own)) for own in labels])


def _as_nli(prompt: Prompt) -> tuple[str, list[str], list[str] | None]:
    """The premise and the hypotheses. If one hypothesis serves all the options, also the relation that each means."""
    state = prompt.state
    if prompt.type == "noul":
        relations = ["entailment" if key == "yes" else "contradiction" for key in prompt.keys]
        return state_text(state), [dict(prompt.options)["yes"] or prompt.question], relations
    if isinstance(state, dict) and set(prompt.keys) <= _RELATIONS:
        for premise, hypothesis in _SENTENCE_FIELDS:
            if state.keys() == {premise, hypothesis}:
                return state_text(state[premise]), [state_text(state[hypothesis])], prompt.keys
    return state_text(state), list(map(_hypothesis, prompt.options)), None


def _hypothesis(option: Option) -> str:
    # A bare key is not a statement, so it gets the wording of the zero-shot pipeline in transformers.
    return option.description or f"This example is {meaning(option)}."
