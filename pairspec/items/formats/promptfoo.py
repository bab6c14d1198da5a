"""The label in one of promptfoo's assertions."""

import re
from typing import Any

from pairspec.core.text import shorten

EXPECTED_COLUMN = re.compile(r"__expected[0-9]*")
ASSERTED_VALUE = re.compile(r"assert\.-?[0-9]+\.value")
_NAME_THE_ANSWER = ("equals", "contains", "icontains", "starts-with")
_ASSERTION = re.compile(
    r"(?P<type>(?:not-)?(?:is|contains)-(?:json|sql|xml|html|refusal|valid-[a-z-]+)$|[a-z][a-z0-9-]*(?=[:(]))"
    r"(?:\([0-9.]+\))?(?::(?P<value>.*))?",
    re.DOTALL,
)


def asserted_label(assertion: Any) -> Any:
    """The label in `{type: equals, value: positive}`. Raises ValueError if the assertion names no right answer."""
    if not isinstance(assertion, dict):
        return None
    if (kind := assertion.get("type")) not in _NAME_THE_ANSWER:
        raise ValueError(f"the assertion '{shorten(str(kind), 40)}' names no right answer. Use `equals`.")
    return assertion.get("value")


def expected_label(cell: Any) -> Any:
    """The label in a cell such as `equals:positive`, or just `positive`."""
    found = _ASSERTION.fullmatch(cell.strip()) if isinstance(cell, str) else None
    return asserted_label(found.groupdict()) if found else cell
