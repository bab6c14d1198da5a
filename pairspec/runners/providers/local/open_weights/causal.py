"""A causal language model, scored by its next-token probabilities of the options' codes."""

import inspect
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

import torch
from jinja2 import TemplateError
from transformers import DynamicCache, DynamicLayer

from pairspec.core.jsonfile import Json
from pairspec.runners.prompts.chat import system_prompt, turns
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.local.open_weights.chat import Chat
from pairspec.runners.providers.local.open_weights.scorer import Scorer, Unanswerable


class Prompted(NamedTuple):
    tokens: list[int]
    answers: list[list[int]]
    """For each option, the tokens that spell its code."""


class Causal(Scorer[Prompted]):
    def __init__(self, network: Any, tokenizer: Any) -> None:
        super().__init__(network, tokenizer)
        self._chat = Chat(tokenizer)
        self._cache = DynamicCache(config=network.config)
        self._cached: list[int] = []
        # Sliding-window and recurrent layers do not keep every token, so their cache cannot be cut back to a prefix.
        rewinds = all(type(layer) is DynamicLayer for layer in self._cache.layers)
        self._shares_prefixes = self.on_cpu and rewinds and "cache" in inspect.signature(network.forward).parameters
        if "longrope" in str(getattr(network.config.get_text_config(), "rope_parameters", None)):
            # LongRoPE scales positions by the longest sequence in a pass, so each prompt gets a pass of its own.
            self._shares_prefixes, self.pass_tokens = False, 0

    def characters(self, prompt: Prompt) -> int:
        return len(system_prompt(prompt)) + sum(len(turn["content"]) for turn in turns(prompt))

    def encode(self, prompt: Prompt) -> Prompted:
        tokens = self._chat.prompt(prompt)
        self.check_length(len(tokens))
        return Prompted(tokens, self._chat.answers(prompt))

    def write(self, messages: list[Json], max_tokens: int) -> Json:
        try:
            tokens = self._chat.tokens(messages)
            self.check_length(len(tokens) + 1)
        except (Unanswerable, TemplateError) as error:
            return {"error": str(error)}
        inputs, room = self.padded([tokens]), min(max_tokens, self.max_tokens - len(tokens))
        ends = self.network.generation_config.eos_token_id
        ends = [
            end
            for end in (*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id)
            if end is not None
        ]
        written = self.network.generate(
            inputs,
            attention_mask=torch.ones_like(inputs),
            do_sample=False,
            max_new_tokens=room,
            eos_token_id=ends or None,
            pad_token_id=ends[0] if ends else 0,
        )[0, len(tokens) :].tolist()
        is_cut = written[-1] not in ends
        return {"text": self.tokenizer.decode(written if is_cut else written[:-1]), "cut_at": room if is_cut else None}

    def score(self, encoded: Sequence[Prompted]) -> list[tuple[Any, float | None]]:
        run = self._one_after_another if self._shares_prefixes else self._side_by_side
        scores = {}
        for place, logits in run([each.tokens for each in encoded]):
            logprobs = logits.cpu().double().log_softmax(0)
            options = torch.stack([logprobs[spellings].logsumexp(0) for spellings in encoded[place].answers])
            scores[place] = options, min(options.exp().sum().item(), 1.0)
        return [scores[place] for place in range(len(encoded))]

    def _one_after_another(self, prompts: Sequence[list[int]]) -> Iterator[tuple[int, Any]]:
        """Reads each prompt only from where it differs from the one before. One prompt is enough to keep a CPU busy.

        The system prompt, worked examples, and the text of a pair before its edit are then read once.
        """
        for place in sorted(range(len(prompts)), key=prompts.__getitem__):
            tokens = prompts[place]
            shared = sum(takewhile(bool, map(eq, self._cached, tokens[:-1])))
            if not shared:
                self._cache = DynamicCache(config=self.network.config)
            elif surplus := len(self._cached) - shared:
                self._cache.crop(-surplus)
            self._cached = []  # A pass that fails leaves the cache half written.
            rest = self.padded([tokens[shared:]])
            output = self.network(input_ids=rest, cache=self._cache, use_cache=True, logits_to_keep=1)
            self._cached = tokens
            yield place, output.logits[0, -1]

    def _side_by_side(self, prompts: Sequence[list[int]]) -> Iterator[tuple[int, Any]]:
        for group in self.by_length([len(tokens) for tokens in prompts]):
            rows = [prompts[place] for place in group]
            # Every row gets logits at every position that is kept, so each position is named once.
            ends = sorted({len(row) - 1 for row in rows})
            kept = torch.tensor(ends, device=self.network.device)
            # No token sees the padding that follows it, so nothing is masked.
            ids = self.padded(rows)
            output = self.network(
                input_ids=ids, attention_mask=torch.ones_like(ids), use_cache=False, logits_to_keep=kept
            )
            for place, row, logits in zip(group, rows, output.logits, strict=True):
                yield place, logits[ends.index(len(row) - 1)]
