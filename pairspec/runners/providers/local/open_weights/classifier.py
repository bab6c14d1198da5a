"""A sequence classifier with labels of its own. It sees the input alone."""

from collections.abc import Sequence
from typing import Any

import torch

from pairspec.core.jsonfile import Json
from pairspec.items.item import state_text
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.local.open_weights.deberta import skip_unused_work
from pairspec.runners.providers.local.open_weights.scorer import NOT_A_NUMBER, Row, Scorer

_TEXT_PAIRS = (("text", "text_pair"), ("sentence1", "sentence2"), ("premise", "hypothesis"))


class Classifier(Scorer[Row]):
    batch_size = 512

    def __init__(self, network: Any, tokenizer: Any) -> None:
        super().__init__(network, tokenizer)
        if network.config.pad_token_id is None:  # It could not tell where a padded text ends.
            self.pass_tokens = 0
        _skip_unused_work(network)

    def encode(self, prompt: Prompt) -> Row:
        state = prompt.state
        texts = [state]
        if isinstance(state, dict):
            fields = next((fields for fields in _TEXT_PAIRS if state.keys() == set(fields)), None)
            texts = [state[field] for field in fields] if fields else texts
        return self.row(*map(state_text, texts))

    def score(self, encoded: Sequence[Row]) -> list[tuple[Any, float | None]]:
        # A tagger's questions on one input share a row.
        rows = {tuple(row["input_ids"]): row for row in encoded}
        logits = dict(zip(rows, self.logits(list(rows.values())), strict=True))
        return [(logits[tuple(row["input_ids"])], None) for row in encoded]

    def reply(self, prompt: Prompt, logits: Any, mass: float | None) -> Json:
        config = self.network.config
        is_tagger = config.problem_type == "multi_label_classification"
        scores = torch.sigmoid(logits.double()) if is_tagger else logits.double().softmax(0)
        if scores.isnan().any():
            return {"error": NOT_A_NUMBER}
        return {"output": {config.id2label[number]: score for number, score in enumerate(scores.tolist())}}


def _skip_unused_work(network: Any) -> None:
    """These heads read only the first token, and after the last attention no other token can affect it."""
    kind, base = network.config.model_type, network.base_model
    if kind == "deberta-v2":
        skip_unused_work(network)
    elif kind == "distilbert":
        last = base.transformer.layer[-1]
        for module in (last.attention.out_lin, last.ffn):
            module.register_forward_pre_hook(_first_token)
    elif kind in ("bert", "roberta", "xlm-roberta"):
        base.encoder.layer[-1].attention.output.register_forward_pre_hook(_first_token)


def _first_token(_module: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(states[:, :1] for states in inputs)
