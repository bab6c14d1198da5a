"""Parts of the default chat request that some servers refuse, and what is sent in their place."""

import re
from collections.abc import Container

from pairspec.core.jsonfile import Json
from pairspec.runners.providers.base import Amendment

FEWEST_TOP_LOGPROBS = 5


def _without(body: Json, *names: str) -> Json:
    return {name: value for name, value in body.items() if name not in names}


def _renamed_limit(body: Json) -> Json:
    limit = {"max_completion_tokens": body["max_tokens"]} if "max_tokens" in body else {}
    return limit | _without(body, "max_tokens")


def fewer_logprobs(body: Json) -> Json:
    return body | {"top_logprobs": FEWEST_TOP_LOGPROBS} if "top_logprobs" in body else body


_REFUSED = r"unsupported|not support|not allowed|not permitted|deprecated|unknown|unrecognized|only the default"
# Each entry is a pattern for the error, the fields affected, and the change. The first match that alters the request is
# tried.
_KNOWN = [
    (
        rf"(?=.*\bmax_tokens\b)(?=.*(?:{_REFUSED}))",
        ("max_tokens",),
        Amendment(_renamed_limit, "refuses `max_tokens`, so it gets `max_completion_tokens`"),
    ),
    (
        r"(?=.*logprobs)(?=.*(?:less than|at most|greater than|between|maximum|range|<=))",
        ("top_logprobs",),
        Amendment(fewer_logprobs, f"is asked for its {FEWEST_TOP_LOGPROBS} likeliest tokens, as it refuses more"),
    ),
    (
        r".*log_?probs",
        ("logprobs", "top_logprobs"),
        Amendment(
            lambda body: _without(body, "logprobs", "top_logprobs"),
            "refuses `logprobs`, so it is asked without them and gives no probabilities",
        ),
    ),
    (
        rf"(?=.*\btemperature\b)(?=.*(?:{_REFUSED}))",
        ("temperature",),
        Amendment(lambda body: _without(body, "temperature"), "refuses `temperature`, so its answers may vary"),
    ),
]


def amendment_for(body: Json, error: str, fixed: Container[str]) -> Amendment | None:
    """A change that may fix this error. `fixed` are the fields that the user set, which are never changed."""
    for says, fields, amendment in _KNOWN:
        is_free = not any(field in fixed for field in fields)
        if is_free and re.match(says, error, re.IGNORECASE | re.DOTALL) and amendment.apply(body) != body:
            return amendment
    return None
