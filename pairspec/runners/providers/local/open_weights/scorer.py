"""What the kinds of model share: limits, batching, and the form of a reply.

A batch is the prompts whose answers are stored together. It is sorted by length and cut into forward passes.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import torch

from pairspec.core.jsonfile import Json
from pairspec.runners.prompts.variants import Prompt

# The most tokens in one forward pass, padding included. A CPU is no faster with more, and a GPU is slower with fewer.
CPU_TOKENS, GPU_TOKENS = 768, 8192
# Starting a pass costs about this share of a full one, so a new pass is cheaper than more padding than that.
WORTHWHILE_PADDING = 0.06
# Floating-point operations in one batch, which is the most that a stopped run loses: 10 to 20 seconds on a slow device
# of each kind. Batches are not sized by the clock, since their make-up affects rounding and runs should be repeatable.
BATCH_OPERATIONS = {"cpu": 1.5e12, "mps": 2e13, "cuda": 2e14}
# For small models, whose time goes on tokenizing and storing.
MAX_BATCH = 1024
CHARACTERS_PER_TOKEN = 4

NOT_A_NUMBER = "the model's output is not a number. Check its weights."

Encoded = TypeVar("Encoded")


class Unanswerable(Exception):
    """The model cannot take this prompt. The others are still asked."""


class Scorer(ABC, Generic[Encoded]):
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.network, self.tokenizer = network, tokenizer
        self.on_cpu = network.device.type == "cpu"
        self.pass_tokens = CPU_TOKENS if self.on_cpu else GPU_TOKENS
        # Each token costs a multiplication and an addition for each weight.
        weights = network.num_parameters(exclude_embeddings=True)
        self.batch_tokens: float = BATCH_OPERATIONS[network.device.type] / (2 * weights)
        positions = getattr(network.config.get_text_config(), "max_position_embeddings", None)
        self.max_tokens: int = min(filter(None, (positions, tokenizer.model_max_length)))

    @abstractmethod
    def characters(self, prompt: Prompt) -> int:
        """Roughly how much text the network reads for the prompt."""

    @abstractmethod
    def encode(self, prompt: Prompt) -> Encoded:
        """What the network reads for the prompt."""

    @abstractmethod
    def score(self, encoded: Sequence[Encoded]) -> list[tuple[Any, float | None]]:
        """For each prompt, its logits and, from a language model, the total probability of its options' codes."""

    def batch_sizes(self, prompts: Iterable[Prompt]) -> Iterator[int]:
        """How many of the prompts go in each batch, in order. Even numbers keep the halves of a pair together."""
        size, tokens = 0, 0.0
        for prompt in prompts:
            size += 1
            # Replies to a user's own messages are written one at a time, so a large batch would only delay storing.
            tokens += self.batch_tokens if prompt.messages else self.characters(prompt) / CHARACTERS_PER_TOKEN
            if size % 2 == 0 and (tokens >= self.batch_tokens or size >= MAX_BATCH):
                yield size
                size, tokens = 0, 0.0
        if size:
            yield size

    def replies(self, prompts: Sequence[Prompt]) -> list[Json]:
        replies: dict[int, Json] = {}
        encoded = {}
        for place, prompt in enumerate(prompts):
            try:
                encoded[place] = self.encode(prompt)
            except Unanswerable as error:
                replies[place] = {"error": str(error)}
        with torch.inference_mode():
            for place, (logits, mass) in zip(encoded, self.score(list(encoded.values())), strict=True):
                replies[place] = self.reply(prompts[place], logits, mass)
        return [replies[place] for place in range(len(prompts))]

    def reply(self, prompt: Prompt, logits: Any, mass: float | None) -> Json:
        weights = logits.double().softmax(0)
        if weights.isnan().any():
            return {"error": NOT_A_NUMBER}
        probs = dict(zip(prompt.keys, weights.tolist(), strict=True))
        return {"key": max(probs, key=probs.__getitem__), "probs": probs, "mass": mass}

    def write(self, messages: list[Json], max_tokens: int) -> Json:
        """The reply to a user's own messages."""
        return {"error": "it is no chat model. Remove its `messages`."}

    def check_length(self, tokens: int) -> None:
        if tokens > self.max_tokens:
            raise Unanswerable(
                f"too long: {tokens:,} tokens, and the model takes {self.max_tokens:,}. "
                "Shorten the item or use a model that takes more."
            )

    def by_length(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Places in `lengths`, in groups that fit one pass and need little padding."""
        group: list[int] = []
        padding = 0
        for place in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
            if group:
                width = lengths[group[0]]
                padding += width - lengths[place]
                if width * (len(group) + 1) > self.pass_tokens or padding > WORTHWHILE_PADDING * self.pass_tokens:
                    yield group
                    group, padding = [], 0
            group.append(place)
        if group:
            yield group

    def padded(self, rows: Sequence[Sequence[int]], filler: int = 0) -> Any:
        """Padded on the right, which leaves every token at the position that it would have alone."""
        width = max(map(len, rows))
        return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=self.network.device)


def control_tokens(tokenizer: Any) -> re.Pattern[str]:
    """Finds text such as "[SEP]" or "<|im_end|>", which the tokenizer would take for structure."""
    controls = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
    return re.compile("|".join(map(re.escape, controls)) or "(?!)")
