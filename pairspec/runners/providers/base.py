"""What a provider provides: it builds a request and reads a reply, and nothing else."""

import json
import math
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import orjson

from pairspec.core.config import ModelSettings
from pairspec.core.jsonfile import Json
from pairspec.core.text import listing
from pairspec.items.answers import Answer
from pairspec.items.item import MAX_OPTIONS
from pairspec.runners.prompts.variants import Prompt

UNDECLARED = "undeclared:"
"""Starts the version of a model whose stored answers are never reused. The rest differs in every command."""


def undeclared_version() -> str:
    """Nothing can tell whether a program still answers as it did, so its answers hold for one command."""
    return UNDECLARED + secrets.token_hex(8)


@dataclass(frozen=True)
class Model:
    """A name from `-m`, resolved."""

    name: str
    kind: str
    id: str
    """What follows the colon, or the kind's default."""
    settings: ModelSettings
    base_url: str = ""
    version: str = ""
    """Part of every cache key. Empty where nothing says when the model changes."""
    depends_on: Sequence[str] = ()
    """The files, folders and patterns whose content is in the version."""

    @property
    def reuses_answers(self) -> bool:
        return not self.version.startswith(UNDECLARED)


class Usage(NamedTuple):
    """Billed tokens. `input` includes those read from and written to a cache."""

    input: float
    output: float = 0
    cache_read: float = 0
    cache_write: float = 0


class Amendment(NamedTuple):
    """A change to a request that a server has refused. The cache key stays that of the request as it was."""

    apply: Callable[[Json], Json]
    note: str
    """Follows the model's name."""


class MalformedReply(Exception):
    """The reply breaks its wire format. It is asked for again, and never stored as an answer."""


# What reading a reply of the wrong shape raises.
WRONG_SHAPE = (MalformedReply, LookupError, TypeError, AttributeError, ValueError, OverflowError)


class Provider(ABC):
    default_id: ClassVar[str | None] = None
    """None where `-m` must name one after the colon."""
    id_hint: ClassVar[str] = "MODEL"
    max_options: ClassVar[int] = MAX_OPTIONS
    max_levels: ClassVar[int] = MAX_OPTIONS
    max_input_tokens: ClassVar[int | None] = None
    baseline: ClassVar[bool] = False
    takes_messages: ClassVar[bool] = False
    is_chat_service: ClassVar[bool] = False
    reads_results: ClassVar[bool] = False
    """Whether it is a classifier with labels of its own."""
    concurrency = 1

    def __init__(self, model: Model) -> None:
        self.model = model

    @property
    def may_drift(self) -> bool:
        """Whether the model may have changed since a stored answer, with no sign of it."""
        return not (self.baseline or self.model.version)

    @property
    def sees_prompt(self) -> bool:
        return True

    def template(self, prompt: Prompt) -> Any:
        """What the request is made from, if the user wrote that."""
        return prompt.messages

    def shared_input(self, prompt: Prompt) -> Hashable:
        """The same for the questions that one reply answers, as a tagger's does. None for one that is asked alone."""
        return orjson.dumps(self.request(prompt)) if prompt.tag and self.template(prompt) else None

    @abstractmethod
    def request(self, prompt: Prompt) -> Json:
        """Everything that the answer depends on. Stored answers are found by it."""

    @abstractmethod
    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        """The answer to the prompt, which stood at `position` in its request."""


class Service(Provider):
    """A model behind HTTP."""

    env_prefix: ClassVar[str]
    default_base_url: ClassVar[str]
    path: ClassVar[str]
    price_list: ClassVar[str]
    """The provider's id in genai-prices."""
    priced_on_any_host: ClassVar[bool] = True
    """Whether another host is a gateway to the vendor, and not the user's own server."""
    headers: ClassVar[Mapping[str, str]] = {}
    timeout: ClassVar[float] = 10
    max_questions: ClassVar[int] = 1
    added_tokens: ClassVar[int] = 0
    """Input that the service bills beyond what was sent."""
    usual_output_tokens: ClassVar[int] = 0
    concurrency = 16

    @property
    def url(self) -> str:
        base, mark, query = self.model.base_url.partition("?")
        return (base.removesuffix("/v1") if self.path.startswith("/v1/") else base) + self.path + mark + query

    @property
    def max_output_tokens(self) -> int:
        return 0

    @property
    def output_is_bounded(self) -> bool:
        return True

    def request(self, prompt: Prompt) -> Json:
        return self.request_for([prompt])

    def request_for(self, prompts: Sequence[Prompt]) -> Json:
        """One request for up to `max_questions` prompts on one state."""
        body, changes = self.body(prompts), self.model.settings.body
        return {name: value for name, value in (body | changes).items() if value is not None} if changes else body

    @abstractmethod
    def body(self, prompts: Sequence[Prompt]) -> Json: ...

    def sent(self, prompts: Sequence[Prompt]) -> Json:
        """The `url` and `body` that go out. With no body it is a GET."""
        return {"url": self.url, "body": self.request_for(prompts)}

    def amendment(self, body: Json, error: str) -> Amendment | None:
        """What to try after the server has refused this body with this error."""
        return None

    def is_answer(self, status: int, reply: Any, prompt: Prompt) -> bool:
        """Whether the reply is one to read and store, and not an error."""
        return status == 200 and not (isinstance(reply, dict) and (reply.get("error") or reply.get("detail")))

    def served(self, reply: Any) -> str | None:
        name = reply.get("model") if isinstance(reply, dict) else None
        return name if isinstance(name, str) and name else None

    def usage(self, reply: Json) -> Usage:
        return Usage(reply["usage"]["input_tokens"], reply["usage"].get("output_tokens") or 0)


class InProcess(Provider):
    """A model in this process. Its replies are `{"key": ..., "probs": ..., "model": ...}`, the last two optional."""

    batch_size = 1
    free: ClassVar[bool] = True

    @classmethod
    def version_of(cls, model_id: str) -> str:
        """For a model whose settings declare none."""
        return ""

    def prepare(self) -> None:
        """Load what answering needs. Called only when there is something to ask."""

    @abstractmethod
    def answer(self, requests: Sequence[Json]) -> Any:
        """A reply for each request, or an awaitable of them. Called off the event loop."""

    def request(self, prompt: Prompt) -> Json:
        return {
            "state": prompt.state,
            "question": prompt.instructions,
            "type": prompt.type,
            "options": dict(prompt.options),
            "examples": [[example.state, gold] for example, gold in prompt.examples],
        }

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        if "error" in reply:
            return Answer("failed", detail=reply["error"])
        answer = chosen(prompt, reply["key"], reply.get("probs"))
        answer.mass = reply.get("mass")
        return answer


def parse_reply(text: str) -> Any:
    """None for what is not JSON. The standard parser takes the -Infinity that some servers give as a logprob."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def chosen(prompt: Prompt, key: Any, weights: Mapping[str, Any] | None = None) -> Answer:
    """The answer `key`, with rounded or partial weights rescaled to probabilities."""
    keys = prompt.keys
    if key not in keys:
        return Answer("unreadable", detail=f"{key!r} is none of {listing(keys, 8)}")
    return Answer("answered", key, None if weights is None else rescaled(weights, keys))


def rescaled(weights: Mapping[str, Any], keys: Sequence[str]) -> dict[str, float]:
    known = {key: weights[key] for key in keys if key in weights}
    total = sum(known.values())
    if len(known) < len(weights) or not 0 < total < math.inf or min(known.values()) < 0:
        raise MalformedReply(f"impossible probabilities {weights}")
    return {key: weight / total for key, weight in known.items()}


def likeliest(prompt: Prompt, weights: Mapping[str, Any]) -> Answer:
    probs = rescaled(weights, prompt.keys)
    return Answer("answered", max(probs, key=probs.__getitem__), probs)


def yes_or_no(p_yes: float) -> Answer:
    if not 0 <= p_yes <= 1:
        raise MalformedReply(f"impossible probability {p_yes}")
    return Answer("answered", "yes" if p_yes >= 0.5 else "no", {"yes": float(p_yes), "no": 1.0 - p_yes})
