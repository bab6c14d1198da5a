"""`model: http`: a classifier behind any JSON endpoint."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer
from pairspec.runners.prompts.messages import own_label
from pairspec.runners.prompts.paths import steps_of, value_at
from pairspec.runners.prompts.templates import render, variables
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import MalformedReply, Service, Usage
from pairspec.runners.providers.results import read_document


class Endpoint(Service):
    """Its `base_url` is the whole address, whose query may be a template."""

    default_id = ""
    env_prefix = default_base_url = path = price_list = ""
    timeout = 30
    reads_results = True

    @property
    def url(self) -> str:
        return self.model.base_url

    @property
    def max_output_tokens(self) -> int:
        return self.model.settings.max_tokens or 0

    @property
    def output_is_bounded(self) -> bool:
        price = self.model.settings.price
        return bool(self.max_output_tokens or not (price and price.output))

    def template(self, prompt: Prompt) -> Any:
        return [self.url, self.model.settings.body]

    def body(self, prompts: Sequence[Prompt]) -> Json:
        values, body = variables(prompts[0], prompts[0].instructions, own_label), self.model.settings.body
        address, mark, query = self.url.partition("?")
        query = quote(render(query, values, in_url=True), safe="%&=+/:,;@$!*'()[]?")
        return {"url": address + mark + query, "body": None if body == {} else render(body, values, keep_types=True)}

    def request_for(self, prompts: Sequence[Prompt]) -> Json:
        return self.body(prompts)

    def sent(self, prompts: Sequence[Prompt]) -> Json:
        return self.body(prompts)

    def is_answer(self, status: int, reply: Any, prompt: Prompt) -> bool:
        """A successful reply may also have a field named `error` or `detail`, so look for the answer first."""
        if not 200 <= status < 300:
            return False
        try:
            path = prompt.reading.answer or prompt.reading.probs
            is_found = bool(path) and value_at(reply, steps_of(path)) is not None
        except LookupError:
            is_found = False
        return is_found or not (isinstance(reply, dict) and reply.get("error"))

    def read(self, reply: Any, prompt: Prompt, position: int = 0) -> Answer:
        if reply is None:
            raise MalformedReply
        return read_document(reply, prompt)

    def served(self, reply: Any) -> str | None:
        """A field named `model` may mean anything here."""
        return None

    def usage(self, reply: Json) -> Usage:
        usage = reply["usage"]
        if "prompt_tokens" in usage:
            return Usage(usage["prompt_tokens"], usage.get("completion_tokens") or 0)
        return super().usage(reply)
