"""Any OpenAI-compatible chat server."""

import re
from collections.abc import Sequence
from typing import Any

from pairspec.core.jsonfile import Json
from pairspec.core.text import to_json
from pairspec.items.answers import Answer
from pairspec.runners.prompts.languages import UNSPACED
from pairspec.runners.prompts.logprobs import NoProbabilities, add_probabilities
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.amendments import amendment_for, fewer_logprobs
from pairspec.runners.providers.base import WRONG_SHAPE, Amendment, MalformedReply, Usage
from pairspec.runners.providers.chat import ChatService
from pairspec.runners.providers.written import ToolCall, Written, spellings

# These refuse `max_tokens`, and take a temperature or log-probabilities only with reasoning turned off.
_OPENAI_REASONING = re.compile(r"(?:openai/)?(?:gpt-(?:[5-9]|\d\d\b)|o\d)")
_UNFINISHED = ("error", "insufficient_system_resource", "aborted", "abort")
# A word, or a few characters of an unspaced script. Each is at least one token.
_WORD = re.compile(rf"[{UNSPACED}]{{1,3}}|[^\W{UNSPACED}]{{1,16}}")
# A shorter prompt fits the smallest context that Ollama uses, 4,096 tokens.
_FEWEST_WORDS_CUT = 2048


class OpenAIChat(ChatService):
    env_prefix = "OPENAI"
    default_base_url = "https://api.openai.com/v1"
    path = "/chat/completions"
    price_list = "openai"
    priced_on_any_host = False

    def chat_body(self, messages: list[Json], prompt: Prompt) -> Json:
        return {"model": self.model.id, "messages": messages} | self.decoding(prompt)

    def decoding(self, prompt: Prompt) -> Json:
        reasons = _OPENAI_REASONING.match(self.model.id)
        limit = {"max_completion_tokens" if reasons else "max_tokens": self.max_output_tokens}
        if not prompt.options or (reasons and self.model.settings.body.get("reasoning_effort") != "none"):
            return limit
        return limit | {"temperature": 0, "logprobs": True, "top_logprobs": 20}

    def sent(self, prompts: Sequence[Prompt]) -> Json:
        # These changes are made here because any change to `request` would invalidate users' stored answers.
        body, own = self.request_for(prompts), self.model.settings.body
        if _OPENAI_REASONING.match(self.model.id) and "top_logprobs" not in own:
            body = fewer_logprobs(body)
        if "top_logprobs" not in own and not body.get("logprobs"):
            body.pop("top_logprobs", None)
        if "max_tokens" not in own and own.get("max_completion_tokens"):
            body.pop("max_tokens", None)
        return {"url": self.url, "body": body}

    def amendment(self, body: Json, error: str) -> Amendment | None:
        fixed = [name for name, value in self.model.settings.body.items() if value is not None]
        return amendment_for(body, error, fixed)

    def tool_turns(self, call_id: str, tool: ToolCall) -> list[Json]:
        call = {
            "id": call_id,
            "type": "function",
            "function": {"name": tool.name, "arguments": to_json(tool.arguments)},
        }
        return [
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call_id, "content": "ok"},
        ]

    def is_answer(self, status: int, reply: Any, prompt: Prompt) -> bool:
        return super().is_answer(status, reply, prompt) or (status == 400 and _is_filtered(reply))

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        if _is_filtered(reply):
            return Answer("refused", detail="the prompt was stopped by a content filter")
        choice = reply["choices"][0]
        finish = choice.get("finish_reason")
        if finish in _UNFINISHED or choice.get("error"):
            raise MalformedReply(f"generation failed: {choice.get('error') or finish}")
        if finish == "content_filter" or choice["message"].get("refusal"):
            return Answer(
                "refused", detail=(choice.get("message") or {}).get("refusal") or "stopped by a content filter"
            )
        if cut := self._cut_input(reply, prompt):
            return cut
        message = choice["message"]
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        called = [call["function"] for call in message.get("tool_calls") or ()] or [message.get("function_call")]
        tools = [ToolCall(each.get("name", ""), each.get("arguments") or {}) for each in called if each]
        written = self.answer_in(text, prompt, tools, cut_off=finish == "length")
        answer = written.answer
        if prompt.options and answer.key is not None and not (answer.probs or answer.detail or prompt.reading.probs):
            self._add_probabilities(written, text, choice.get("logprobs"), prompt)
        return answer

    def _add_probabilities(self, written: Written, text: str, logprobs: Any, prompt: Prompt) -> None:
        answer, offset = written
        if not (logprobs or (self.decoding(prompt) | self.model.settings.body).get("logprobs")):
            return
        try:
            if offset is None:
                raise NoProbabilities("no token of the reply's text stands for the answer")
            add_probabilities(answer, logprobs or {}, text, offset, spellings(prompt))
        except NoProbabilities as reason:
            answer.detail = str(reason)
        except WRONG_SHAPE:  # The answer is valid and paid for, so it is kept without probabilities.
            answer.detail = "the server's log-probabilities are malformed"

    def _cut_input(self, reply: Json, prompt: Prompt) -> Answer | None:
        """A failure if the server truncated the input. Ollama silently drops whatever does not fit its context."""
        try:
            usage = self.usage(reply)
            read = usage.input + usage.cache_read * (usage.cache_read > usage.input)
        except WRONG_SHAPE:
            return None
        contents = (message.get("content") or "" for message in self.messages(prompt))
        parts = (part for each in contents for part in (each if isinstance(each, list) else [each]))
        texts = [str(part.get("text", "") if isinstance(part, dict) else part) for part in parts]
        if not read or sum(map(len, texts)) < max(2 * _FEWEST_WORDS_CUT, read):
            return None
        words = sum(len(_WORD.findall(text)) for text in texts)
        if words < _FEWEST_WORDS_CUT or read >= 0.85 * words:
            return None
        return Answer(
            "failed",
            detail=f"the server cut the input: it read {read:,.0f} tokens of about {words:,} words. "
            "Give it a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH)",
        )

    def usage(self, reply: Json) -> Usage:
        usage = reply["usage"]
        cache = usage.get("prompt_tokens_details") or {}
        read, written = cache.get("cached_tokens") or 0, cache.get("cache_write_tokens") or 0
        # Some servers count reasoning in the total alone.
        output = max(usage["completion_tokens"], (usage.get("total_tokens") or 0) - usage["prompt_tokens"])
        return Usage(usage["prompt_tokens"], output, read, written)


def _is_filtered(reply: Any) -> bool:
    """Whether this is Azure's error for a prompt that its content filter blocked."""
    error = reply.get("error") if isinstance(reply, dict) else None
    return isinstance(error, dict) and error.get("code") == "content_filter"
