"""What a failed call means: try again, give up on the item, or stop asking the model."""

import math
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from email.utils import parsedate_to_datetime
from typing import Any, Literal, NamedTuple

from pairspec.core.text import to_json
from pairspec.runners.credentials import key_variable
from pairspec.runners.prompts.templates import texts_in
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import Service

LONGEST_WAIT = 120
_LONGEST_READ, _MOST_ERRORS = 4000, 5
_CODE_FIELDS = ("type", "code", "error_type", "error_code", "reason")

_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|usage_limit_exceeded|spend_limit_(?:exceeded|reached)"
    r"|billing_error|credit balance is too low|reached your .{0,40}usage limit|\bcode=3036\b"
)
_BAD_KEY = re.compile(r"invalid_api_key|authentication_error|API key not valid|API_KEY_INVALID|\bcode=401\b")
_NO_WORKSPACE = re.compile(r"anthropic-workspace-id")
_FLAGGED = re.compile(r"moderation|flagged", re.IGNORECASE)
_NO_ROOM = re.compile(r"(?:higher|larger|increase|raise) \W?max_(?:completion_)?tokens", re.IGNORECASE)
_LIMIT_FIELD = re.compile(r"\bmax_(?:completion_)?tokens\b")
_TOO_LONG = re.compile(
    r"max_tokens_exceeded|context[ _](?:length|window|size|overflow)|(?<!tokens is )too (?:long|large)|too many tokens"
    r"|maximum context|token (?:count|limit)|max_new_tokens",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(r"unknown model|model_not_found|model_not_available", re.IGNORECASE)
_PARAMETER = re.compile(r"\b(?:top_logprobs|logprobs|temperature)\b")


class Failure(NamedTuple):
    kind: Literal["transient", "timeout", "limited", "rejected", "too_long", "fatal", "amended"]
    """What to do next.

    `transient`, `timeout` and `limited` (by a rate limit) are retried. `rejected` and `too_long` fail only their item.
    `fatal` stops the model. `amended` means that the request has been changed, and is sent again at once.
    """
    message: str
    wait: float = 0
    """Seconds that the service asked us to wait."""

    @property
    def is_retried(self) -> bool:
        return self.kind in ("transient", "timeout", "limited")


def retry_after(headers: Mapping[str, str]) -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        try:
            seconds = float(headers.get(name, "")) * unit
        except ValueError:
            continue
        return seconds if 0 < seconds < math.inf else 0
    try:
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    except ValueError:
        return 0


def _levels(body: Any) -> Iterator[Any]:
    """An error body and the errors nested in it. Fields that echo the request, such as `input`, are skipped."""
    pending = [body]
    while pending:
        yield (level := pending.pop(0))
        if isinstance(level, list):
            pending += level[:_MOST_ERRORS]
        elif isinstance(level, dict):
            pending += [level[name] for name in ("error", "errors", "detail", "details", "metadata") if level.get(name)]


def error_text(body: Any) -> str:
    """The message in any service's error body, including the upstream cause if a gateway passes it on."""
    messages, codes = [], []
    for level in _levels(body):
        if isinstance(level, dict):
            place = ".".join(map(str, level["loc"])) + ": " if isinstance(level.get("loc"), list) else ""
            messages += [f"{place}{level[name]}" for name in ("message", "msg", "raw", "reasons") if level.get(name)]
            codes += [str(level[name]) for name in ("error_type", "code") if level.get(name)]
        elif not isinstance(level, list):
            messages.append(str(level))
    text = "; ".join(messages or codes) or str(body)
    return "an HTML page" if text.lstrip().startswith("<") else text[:_LONGEST_READ]


def _codes(body: Any) -> str:
    """The fields in which a service names the kind of error."""
    levels = (level for level in _levels(body) if isinstance(level, dict))
    return " ".join(f"{name}={level[name]}" for level in levels for name in _CODE_FIELDS if name in level)


def _users_text(service: Service, prompts: Sequence[Prompt]) -> str:
    shown = [each for prompt in prompts for each in (prompt, *(example for example, _ in prompt.examples))]
    asked = [[each.state, each.instructions, each.options, each.messages] for each in shown]
    return to_json([asked, *texts_in(service.model.settings.body)]).casefold()


def classify(
    service: Service, status: int, headers: Mapping[str, str], body: Any, prompts: Sequence[Prompt] = ()
) -> Failure:
    """Classify an error reply. `body` is its JSON or its text. The status is 200 if only the body shows an error."""
    text, codes, users_text = error_text(body), _codes(body), _users_text(service, prompts)

    def says(pattern: re.Pattern[str]) -> str | None:
        """The match in the error, ignoring words from the user's own prompt, since a message may quote the request."""
        found = (each[0] for each in pattern.finditer(text) if each[0].casefold() not in users_text)
        return code[0] if (code := pattern.search(codes)) else next(found, None)

    message = f"HTTP {status}: {text}".rstrip(". \n")
    wait = retry_after(headers)
    if status == 402 and 0 < wait <= LONGEST_WAIT:  # The account's credit is only held by calls in flight.
        return Failure("limited", message, wait)
    if status == 402 or says(_SPENT):
        return Failure("fatal", f"{message}. Add credit or raise the account's spend limit.")
    if status == 403 and text == "an HTML page":
        return Failure("rejected", f"{message}, as from a firewall that blocks this input or this machine")
    if status in (200, 403) and any(isinstance(level, dict) and "flagged_input" in level for level in _levels(body)):
        return Failure("rejected", message)
    if status == 400 and says(_NO_ROOM):
        return Failure("rejected", f"{message}. Raise `max_tokens` in pairs.yaml")
    if status in (413, 414) or (status in (200, 400, 403, 422) and says(_TOO_LONG)):
        has_room = service.max_output_tokens > 8
        return Failure("too_long", message + ". Shorten the input, or lower `max_tokens` in pairs.yaml" * has_room)
    if status == 403 and says(_FLAGGED):
        return Failure("rejected", message)
    if status in (401, 403) or says(_BAD_KEY):
        variable = key_variable(service)
        remedy = f"Check {variable}." if variable else "Name the key's variable as `key_env` in pairs.yaml."
        return Failure("fatal", f"{message}. {remedy}")
    if says(_NO_WORKSPACE):
        return Failure("fatal", f"{message}. Give the model `headers: {{anthropic-workspace-id: ...}}` in pairs.yaml.")
    if status == 407:
        return Failure("fatal", f"{message}. Check the name and password in the proxy variable.")
    if status in (404, 405, 501) or 300 <= status < 400 or says(_NO_MODEL):
        name = f"name, '{service.model.id}', and " if service.model.id else ""
        return Failure("fatal", f"{message}. Check the model's {name}address, {service.url}.")
    if wait > LONGEST_WAIT:
        return Failure("fatal", f"{message}. The service asks for a wait of {wait / 60:,.0f} minutes.")
    if status == 429:
        return Failure("limited", message, wait)
    usually = status in (200, 408, 409) or status >= 500
    if {"true": True, "false": False}.get(headers.get("x-should-retry", ""), usually):
        return Failure("transient", message, wait)
    if says(_LIMIT_FIELD):
        message += ". Lower `max_tokens` in pairs.yaml, or give the field its other name under `body`"
    elif parameter := says(_PARAMETER):
        message += f". To leave it out, give the model `body: {{{parameter}: null}}` in pairs.yaml"
    return Failure("rejected", message)
