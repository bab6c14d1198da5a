"""What a failed call means: try again, give up on the item, or stop asking the model."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, Literal, NamedTuple

from pairspec.runners.credentials import key_variable
from pairspec.runners.providers.base import Service

LONGEST_WAIT = 120

_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|usage_limit_exceeded|spend_limit_(?:exceeded|reached)"
    r"|billing_error|credit balance is too low|reached your .{0,20}usage limit|'code': 3036\b"
)
_BAD_KEY = re.compile(r"invalid_api_key|authentication_error|API key not valid|'code': 401\b")
_TOO_LONG = re.compile(
    r"max_tokens_exceeded|context[ _](?:length|window|size|overflow)|(?<!tokens is )too (?:long|large)|too many tokens"
    r"|maximum context|token (?:count|limit)|max_new_tokens",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(r"unknown model|model_not_found|model_not_available", re.IGNORECASE)
_PARAMETER = re.compile(r"\b(?:top_logprobs|logprobs|temperature)\b")


class Failure(NamedTuple):
    kind: Literal["passing", "silent", "limited", "rejected", "too_long", "fatal"]
    """The first three are retried, the next two fail their item alone, and the last stops the model."""
    message: str
    wait: float = 0
    """Seconds that the service asked us to wait."""

    @property
    def passes(self) -> bool:
        return self.kind in ("passing", "silent", "limited")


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


def error_text(body: Any) -> str:
    """The message in any service's error body."""
    while isinstance(body, dict):
        inner = next((body[name] for name in ("error", "detail", "message", "error_type") if body.get(name)), None)
        if inner is None:
            break
        body = inner
    return "an HTML page" if str(body).lstrip().startswith("<") else str(body)


def classify(service: Service, status: int, headers: Mapping[str, str], body: Any) -> Failure:
    """`body` is the reply's JSON, or its text. Status 200 comes here when the body holds an error."""
    whole = str(body)[:4000]
    message = f"HTTP {status}: {error_text(body)}".rstrip(". \n")
    wait = retry_after(headers)
    if status == 402 or _SPENT.search(whole):
        return Failure("fatal", f"{message}. Add credit or raise the account's spend limit.")
    if status == 413 or (status in (200, 400, 403, 422) and _TOO_LONG.search(whole)):
        has_room = service.max_output_tokens > 8
        return Failure("too_long", message + ". Shorten the input, or lower `max_tokens` in pairs.yaml" * has_room)
    if status in (401, 403) or _BAD_KEY.search(whole):
        variable = key_variable(service)
        remedy = f"Check {variable}." if variable else "Name the key's variable as `key_env` in pairs.yaml."
        return Failure("fatal", f"{message}. {remedy}")
    if status == 407:
        return Failure("fatal", f"{message}. Check the name and password in the proxy variable.")
    if status in (404, 405, 501) or 300 <= status < 400 or _NO_MODEL.search(whole):
        return Failure("fatal", f"{message}. Check the model's name, '{service.model.id}', and address, {service.url}.")
    if wait > LONGEST_WAIT:
        return Failure("fatal", f"{message}. The service asks for a wait of {wait / 60:,.0f} minutes.")
    if status == 429:
        return Failure("limited", message, wait)
    usually = status in (200, 408, 409) or status >= 500
    if {"true": True, "false": False}.get(headers.get("x-should-retry", ""), usually):
        return Failure("passing", message, wait)
    if re.search(r"\bmax_(?:completion_)?tokens\b", whole):
        message += ". Lower `max_tokens` in pairs.yaml, or give the field its other name under `body`"
    elif parameter := _PARAMETER.search(whole):
        message += f". To leave it out, give the model `body: {{{parameter[0]}: null}}` in pairs.yaml"
    return Failure("rejected", message)
