"""A sequence classifier with labels of its own. It sees the input alone."""

from collections.abc import Sequence
from typing import Any

import torch

from pairspec.core.jsonfile import Json
from pairspec.items.item import state_text
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.local.open_weights.scorer import NOT_A_NUMBER
from pairspec.runners.providers.local.open_weights.sequences import Row, SequenceScorer
from pairspec.runners.providers.local.texts import classifier_texts


class Classifier(SequenceScorer[Row]):
    def characters(self, prompt: Prompt) -> int:
        return len(state_text(prompt.state))

    def encode(self, prompt: Prompt) -> Row:
        return self.row(*classifier_texts(prompt.state))

    def score(self, encoded: Sequence[Row]) -> list[tuple[Any, float | None]]:
        return [(logits, None) for logits in self.logits(encoded)]

    def reply(self, prompt: Prompt, logits: Any, mass: float | None) -> Json:
        config = self.network.config
        is_tagger = config.problem_type == "multi_label_classification"
        scores = torch.sigmoid(logits.double()) if is_tagger else logits.double().softmax(0)
        if scores.isnan().any():
            return {"error": NOT_A_NUMBER}
        return {"output": {config.id2label[number]: score for number, score in enumerate(scores.tolist())}}
