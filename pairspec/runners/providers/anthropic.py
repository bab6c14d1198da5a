"""Claude, through the Messages API."""

from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer
from pairspec.runners.prompts.messages import SYSTEM_ROLES
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import Usage
from pairspec.runners.providers.chat import ChatService
from pairspec.runners.providers.written import ToolCall


class Claude(ChatService):
    env_prefix = "ANTHROPIC"
    default_base_url = "https://api.anthropic.com"
    path = "/v1/messages"
    price_list = "anthropic"
    headers = {"anthropic-version": "2026-10-21"}
    default_max_tokens = 8192

    def chat_body(self, messages: list[Json], prompt: Prompt) -> Json:
        body = {"model": self.model.id, "max_tokens": self.max_output_tokens}
        system = [message["content"] for message in messages if message["role"] in SYSTEM_ROLES]
        if system:
            body["system"] = system[0] if len(system) == 1 else [block for each in system for block in _blocks(each)]
        return body | {"messages": [message for message in messages if message["role"] not in SYSTEM_ROLES]}

    def tool_turns(self, call_id: str, tool: ToolCall) -> list[Json]:
        call = {"type": "tool_use", "id": call_id, "name": tool.name, "input": tool.arguments}
        result = {"type": "tool_result", "tool_use_id": call_id, "content": "ok"}
        return [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        stop = reply["stop_reason"]
        if stop == "refusal":
            return Answer("refused", detail=(reply.get("stop_details") or {}).get("category"))
        text = "".join(block["text"] for block in reply["content"] if block["type"] == "text")
        tools = [ToolCall(block["name"], block["input"]) for block in reply["content"] if block["type"] == "tool_use"]
        cut_off = stop in ("max_tokens", "model_context_window_exceeded")
        return self.answer_in(text, prompt, tools, cut_off=cut_off).answer

    def usage(self, reply: Json) -> Usage:
        usage = reply["usage"]
        read, written = usage.get("cache_read_input_tokens") or 0, usage.get("cache_creation_input_tokens") or 0
        return Usage(usage["input_tokens"] + read + written, usage["output_tokens"], read, written)


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content
