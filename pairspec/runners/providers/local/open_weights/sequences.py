"""Sequence classifiers, which `Classifier` and `ZeroShot` both run."""

from collections.abc import Sequence
from typing import Any

import torch

from pairspec.runners.providers.local.open_weights.deberta import replace_attention
from pairspec.runners.providers.local.open_weights.scorer import Encoded, Scorer, control_tokens

Row = dict[str, list[int]]
"""A text, or a pair of texts, as tokens."""


class SequenceScorer(Scorer[Encoded]):
    def __init__(self, network: Any, tokenizer: Any) -> None:
        super().__init__(network, tokenizer)
        self._controls = control_tokens(tokenizer)
        if network.config.pad_token_id is None:  # The model could not tell where a padded text ends.
            self.pass_tokens = 0
        _skip_unused_work(network)

    def row(self, *texts: str) -> Row:
        # A control token in an item would end the text. A space inside it keeps it as text.
        texts = tuple(self._controls.sub(lambda token: f"{token[0][0]} {token[0][1:]}", text) for text in texts)
        row: Row = self.tokenizer(*texts, truncation=False, verbose=False)
        self.check_length(len(row["input_ids"]))
        return row

    def logits(self, rows: Sequence[Row]) -> Any:
        """For each row. Equal rows, such as a tagger's for several tags on one input, are computed once."""
        distinct = list({tuple(row["input_ids"]): row for row in rows}.values())
        logits = torch.empty(len(distinct), self.network.config.num_labels)
        fillers = {"input_ids": self.network.config.pad_token_id or 0}
        for group in self.by_length([len(row["input_ids"]) for row in distinct]):
            inputs = {
                name: self.padded([distinct[place][name] for place in group], fillers.get(name, 0)) for name in rows[0]
            }
            logits[group] = self.network(**inputs).logits.float().cpu()
        places = {tuple(row["input_ids"]): place for place, row in enumerate(distinct)}
        return logits[[places[tuple(row["input_ids"])] for row in rows]]


def _skip_unused_work(network: Any) -> None:
    """These models classify by the first token alone, so the others are dropped after the last attention."""
    kind, base = network.config.model_type, network.base_model
    if kind == "deberta-v2":
        replace_attention(base.encoder)
    if kind == "distilbert":
        last = base.transformer.layer[-1]
        for module in (last.attention.out_lin, last.ffn):
            module.register_forward_pre_hook(_first_token)
    elif kind in ("bert", "deberta-v2", "roberta", "xlm-roberta"):
        base.encoder.layer[-1].attention.output.register_forward_pre_hook(_first_token)


def _first_token(_module: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(states[:, :1] for states in inputs)
