"""What the providers of chat models share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from pairspec.core.jsonfile import Json
from pairspec.core.text import count
from pairspec.items.answers import Answer
from pairspec.runners.prompts.chat import system_prompt, turns
from pairspec.runners.prompts.messages import in_text, own_turns
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import Service
from pairspec.runners.providers.written import ToolCall, Written, is_one_label, read_written


class ChatService(Service):
    """A service that takes messages and answers in text."""

    timeout = 120
    usual_output_tokens = 150
    default_max_tokens = 4096
    takes_messages = is_chat_service = True
    numbers_levels = False
    """Whether a rubric's keys are shown as 0, 1, 2 and so on."""

    @property
    def max_output_tokens(self) -> int:
        settings = self.model.settings
        given = settings.body.get("max_completion_tokens") or settings.body.get("max_tokens")
        return given if isinstance(given, int) else settings.max_tokens or self.default_max_tokens

    @property
    def output_is_bounded(self) -> bool:
        request = self.request(Prompt(""))
        return request.get("n", 1) == 1 and any(map(request.get, ("max_tokens", "max_completion_tokens")))

    def body(self, prompts: Sequence[Prompt]) -> Json:
        return self.chat_body(self.messages(prompts[0]), prompts[0])

    def messages(self, prompt: Prompt) -> list[Json]:
        if prompt.messages:
            return own_turns(prompt, self._example_reply)
        system = {"role": "system", "content": system_prompt(prompt)}
        return [system, *turns(prompt, numbers_levels=self.numbers_levels)]

    @abstractmethod
    def chat_body(self, messages: list[Json], prompt: Prompt) -> Json: ...

    @abstractmethod
    def tool_turns(self, call_id: str, tool: ToolCall) -> list[Json]:
        """The turns in which a worked example calls a tool."""

    def _example_reply(self, said: Any, number: int) -> list[Json]:
        body = self.model.settings.body
        tools = [
            each.get("function", each)
            for each in (body.get("tool_choice"), *body.get("tools", ()))
            if isinstance(each, dict)
        ]
        names = [tool["name"] for tool in tools if "name" in tool]
        if names and (isinstance(said, dict) or said in names):
            tool = ToolCall(names[0], said) if isinstance(said, dict) else ToolCall(said, {})
            return self.tool_turns(f"call{number:05}", tool)
        return in_text(said, number)

    def answer_in(self, text: str, prompt: Prompt, tools: Sequence[ToolCall] = (), *, cut_off: bool = False) -> Written:
        # If `max_tokens` only has room for a label, hitting the limit is normal and the reply is complete.
        if cut_off and not (self.max_output_tokens <= 8 and is_one_label(text, prompt)):
            return Written(Answer("truncated", detail=f"ran out of its {count(self.max_output_tokens, 'token')}"))
        return read_written(text, prompt, tools) if prompt.options else Written(Answer("answered", text))
