"""Claude, through the Messages API."""

from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import Usage
from pairspec.runners.providers.chat import ChatService


class Claude(ChatService):
    env_prefix = "ANTHROPIC"
    default_base_url = "https://api.anthropic.com"
    path = "/v1/messages"
    price_list = "anthropic"
    headers = {"anthropic-version": "2026-10-21"}
    default_max_tokens = 8192

    def chat_body(self, system: str, messages: list[Json], prompt: Prompt) -> Json:
        return {"model": self.model.id, "max_tokens": self.max_output_tokens, "system": system, "messages": messages}

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        stop = reply["stop_reason"]
        if stop == "refusal":
            return Answer("refused", detail=(reply.get("stop_details") or {}).get("category"))
        text = "".join(block["text"] for block in reply["content"] if block["type"] == "text")
        return self.answer_in(text, prompt, cut_off=stop in ("max_tokens", "model_context_window_exceeded"))

    def usage(self, reply: Json) -> Usage:
        usage = reply["usage"]
        read, written = usage.get("cache_read_input_tokens") or 0, usage.get("cache_creation_input_tokens") or 0
        return Usage(usage["input_tokens"] + read + written, usage["output_tokens"], read, written)
