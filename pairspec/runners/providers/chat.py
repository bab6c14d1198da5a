"""What the providers of chat models share."""

from abc import abstractmethod
from collections.abc import Sequence

from pairspec.core.jsonfile import Json
from pairspec.core.text import count
from pairspec.items.answers import Answer
from pairspec.runners.prompts.chat import labels, system_prompt, turns
from pairspec.runners.prompts.replies import find_choice
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import Service


class ChatService(Service):
    """A service that takes messages and answers in text."""

    timeout = 120
    usual_output_tokens = 150
    default_max_tokens = 4096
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
        (prompt,) = prompts
        return self.chat_body(system_prompt(prompt), turns(prompt, numbers_levels=self.numbers_levels), prompt)

    @abstractmethod
    def chat_body(self, system: str, messages: list[Json], prompt: Prompt) -> Json: ...

    def answer_in(self, text: str, prompt: Prompt, *, cut_off: bool = False) -> Answer:
        # Under a limit that leaves room for a letter alone, running out is how a reply ends.
        if cut_off and not (self.max_output_tokens <= 8 and text.strip() in labels(len(prompt.options))):
            return Answer("truncated", detail=f"ran out of its {count(self.max_output_tokens, 'token')}")
        if not prompt.options:
            return Answer("answered", text)
        found = find_choice(text, labels(len(prompt.options)), prompt.options)
        if found is None:
            return Answer("unreadable", detail=text or "an empty reply")
        return Answer("answered", prompt.options[found.position].key)
