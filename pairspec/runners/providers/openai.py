"""Any OpenAI-compatible chat server."""

import re
from contextlib import suppress

from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer
from pairspec.runners.prompts.logprobs import add_probabilities
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import WRONG_SHAPE, MalformedReply, Usage
from pairspec.runners.providers.chat import ChatService

# These refuse `max_tokens`, and take a temperature or log-probabilities only with reasoning turned off.
_OPENAI_REASONING = re.compile(r"(?:openai/)?(?:gpt-(?:[5-9]|\d\d\b)|o\d)")


class Chat(ChatService):
    env_prefix = "OPENAI"
    default_base_url = "https://api.openai.com/v1"
    path = "/chat/completions"
    price_list = "openai"

    def chat_body(self, system: str, messages: list[Json], prompt: Prompt) -> Json:
        body = {"model": self.model.id, "messages": [{"role": "system", "content": system}, *messages]}
        return body | self.decoding(prompt)

    def decoding(self, prompt: Prompt) -> Json:
        reasons = _OPENAI_REASONING.match(self.model.id)
        limit = {"max_completion_tokens" if reasons else "max_tokens": self.max_output_tokens}
        if not prompt.options or (reasons and self.model.settings.body.get("reasoning_effort") != "none"):
            return limit
        return limit | {"temperature": 0, "logprobs": True, "top_logprobs": 20}

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        choice = reply["choices"][0]
        message, finish = choice["message"], choice.get("finish_reason")
        if finish == "error" or choice.get("error"):
            raise MalformedReply(f"generation failed: {choice.get('error') or 'no reason given'}")
        if message.get("refusal") or finish == "content_filter":
            return Answer("refused", detail=message.get("refusal") or "stopped by a content filter")
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        answer = self.answer_in(text, prompt, cut_off=finish == "length")
        if prompt.options and answer.key is not None and isinstance(choice.get("logprobs"), dict):
            with suppress(*WRONG_SHAPE):  # The answer is sound and paid for, whatever came with it.
                add_probabilities(answer, choice["logprobs"], prompt)
        return answer

    def usage(self, reply: Json) -> Usage:
        usage = reply["usage"]
        cache = usage.get("prompt_tokens_details") or {}
        read, written = cache.get("cached_tokens") or 0, cache.get("cache_write_tokens") or 0
        # Some servers count reasoning in the total alone.
        output = max(usage["completion_tokens"], (usage.get("total_tokens") or 0) - usage["prompt_tokens"])
        return Usage(usage["prompt_tokens"], output, read, written)
