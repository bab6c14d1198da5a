"""The multiple-choice prompt as a language model's tokens, and the tokens that answer it."""

import re
from typing import Any

from jinja2 import TemplateError

from pairspec.core.jsonfile import Json
from pairspec.runners.prompts.chat import LETTER_PAIRS, labels, system_prompt, turns
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.local.open_weights.scorer import Unanswerable, control_tokens

# An option's code as a token, with or without the sign that the tokenizer uses for a leading space.
_CODE_TOKEN = re.compile(r"[Ġ▁ ]?([A-Z]{1,2})")


class Chat:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._spellings: dict[str, list[int]] = {}
        vocabulary = tokenizer.get_vocab()
        for token, number in vocabulary.items():
            if code := _CODE_TOKEN.fullmatch(token):
                self._spellings.setdefault(code[1], []).append(number)
        self._pairs = tuple(code for code in LETTER_PAIRS if code in vocabulary and self._is_one_token(code))
        self._controls = control_tokens(tokenizer)
        self._takes_system = bool(tokenizer.chat_template) and self._keeps_system()

    def answers(self, prompt: Prompt) -> list[list[int]]:
        """For each option, the tokens that spell its code."""
        return [self._spellings[code] for code in self._codes(len(prompt.options))]

    def prompt(self, prompt: Prompt) -> list[int]:
        return self.tokens([{"role": "system", "content": system_prompt(prompt)}, *turns(prompt, self._codes)])

    def tokens(self, messages: list[Json]) -> list[int]:
        if not all(isinstance(turn.get("content"), str) for turn in messages):
            raise Unanswerable("a message's `content` is not text. Serve the model for -m openai:MODEL.")
        messages = [turn | {"content": self._as_text(turn["content"])} for turn in messages]
        if not self._takes_system and messages[0]["role"] == "system":
            system, *messages = messages
            first = messages[0] if messages else {"role": "user", "content": ""}
            messages[:1] = [first | {"content": f"{system['content']}\n\n{first['content']}"}]
        templated = bool(self._tokenizer.chat_template)
        text = self._templated(messages) if templated else _plain(messages)
        # A chat template adds the start token itself.
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=not templated, verbose=False)
        return tokens

    def _codes(self, number: int) -> tuple[str, ...]:
        codes = tuple(code for code in labels(number, self._pairs) if code in self._spellings)
        if len(codes) < number:
            raise Unanswerable(
                f"{number} options, and the model has one-token codes for {len(codes)}. Use another model."
            )
        return codes

    def _is_one_token(self, code: str) -> bool:
        return len(self._tokenizer.tokenize(code)) == 1

    def _as_text(self, message: str) -> str:
        """A control token in an item would end the turn. A JSON escape keeps it as text."""
        return self._controls.sub(lambda token: f"\\u{ord(token[0][0]):04x}{token[0][1:]}", message)

    def _keeps_system(self) -> bool:
        probe = [{"role": "system", "content": "Kept words."}, {"role": "user", "content": "Hello."}]
        try:
            return probe[0]["content"] in self._templated(probe)
        except TemplateError:
            return False

    def _templated(self, messages: list[Json]) -> str:
        text: str = self._tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        # Some templates open a <think> block even with thinking turned off.
        return f"{text.rstrip()}\n\n</think>\n\n" if text.rstrip().endswith("<think>") else text


def _plain(messages: list[Json]) -> str:
    """For a base model, which has no chat template."""
    return "".join(
        f"{turn['content']}\nAnswer:" if turn["role"] == "user" else f" {turn['content']}\n\n" for turn in messages
    )
