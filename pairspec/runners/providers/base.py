"""Base classes for providers. A provider only builds requests and parses replies; `calls/` does the sending."""

import json
import math
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, ClassVar, NamedTuple

import orjson

from pairspec.core.config import ModelSettings
from pairspec.core.jsonfile import Json
from pairspec.core.text import listing
from pairspec.items.answers import Answer
from pairspec.items.item import MAX_OPTIONS
from pairspec.runners.prompts.variants import Prompt

UNDECLARED = "undeclared:"
"""The version prefix of a model whose answers are never reused. The rest is random, and new in every command."""


def undeclared_version() -> str:
    """A random version, for a function or endpoint that declares none and so may change at any time."""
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
    """Part of every cache key. Empty if nothing shows when the model changes."""
    depends_on: Sequence[str] = ()
    """The files, folders and patterns whose content is hashed into the version."""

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
    """A change to a request that a server rejected. The cache key is still that of the original request."""

    apply: Callable[[Json], Json]
    note: str
    """The note for the user, as a sentence without its subject, which is the model's name."""


class MalformedReply(Exception):
    """The reply does not follow the wire format. The call is retried, and the reply is never used as an answer."""


# The exceptions that parsing a malformed reply can raise.
WRONG_SHAPE = (MalformedReply, LookupError, TypeError, AttributeError, ValueError, OverflowError)


class Provider(ABC):
    default_id: ClassVar[str | None] = None
    """The model id to use by default. None if `-m` must give one after the colon."""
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
        """Whether the model could have changed since an answer was stored, without any visible sign."""
        return not (self.baseline or self.model.version)

    @property
    def sees_prompt(self) -> bool:
        return True

    def template(self, prompt: Prompt) -> Any:
        """The user's own template for the request, if there is one."""
        return prompt.messages

    def shared_input(self, prompt: Prompt) -> Hashable:
        """A key that is equal for questions which one reply answers, such as a tagger's tags.

        None if there is no sharing.
        """
        return orjson.dumps(self.request(prompt)) if prompt.tag and self.template(prompt) else None

    @abstractmethod
    def request(self, prompt: Prompt) -> Json:
        """Everything that the answer depends on. It is hashed into the cache key."""

    @abstractmethod
    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        """Parse the answer to `prompt`, which was question number `position` in its request."""


class Service(Provider):
    """A model behind HTTP."""

    env_prefix: ClassVar[str]
    default_base_url: ClassVar[str]
    path: ClassVar[str]
    price_list: ClassVar[str]
    """The provider's id in genai-prices."""
    priced_on_any_host: ClassVar[bool] = True
    """Whether the vendor's prices apply on other hosts, because those are gateways and not users' servers."""
    headers: ClassVar[Mapping[str, str]] = {}
    timeout: ClassVar[float] = 10
    max_questions: ClassVar[int] = 1
    added_tokens: ClassVar[int] = 0
    """Input tokens that the service bills on top of what was sent."""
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
        """The `url` and `body` that are actually sent. With no body, the request is a GET."""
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
        """A version derived from the model itself, such as from its folder. Empty if there is none."""
        return ""

    def prepare(self) -> None:
        """Load what answering needs. Called only when there is something to ask."""

    def batch_sizes(self, prompts: Iterable[Prompt]) -> Iterable[int]:
        """How many of the prompts go in each batch, in order. It may go on past the last prompt."""
        return repeat(self.batch_size)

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
    """None if the text is not JSON.

    This uses `json`, which accepts the -Infinity that some servers give as a logprob.
    """
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def chosen(prompt: Prompt, key: Any, weights: Mapping[str, Any] | None = None) -> Answer:
    """The answer `key`, with rounded or partial weights rescaled to probabilities."""
    keys = prompt.keys
    if key not in keys:
        return Answer("unreadable", detail=f"{key!r} is not one of {listing(keys, 8)}")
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
