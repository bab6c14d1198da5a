"""Rasa's training data, as one row for each example of an intent."""

import re
from collections.abc import Iterator
from typing import Any

from pairspec.core.yamlfile import line_of

# As in `[Paris](city)`, `[Paris]{"entity": "city"}` and `[Paris][{"entity": "city"}, {"entity": "place"}]`.
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()\[\]]+\)|\{[^{}]+\}|\[\{[^\[\]]+\}\])")


def is_rasa(document: Any) -> bool:
    blocks = document.get("nlu") if isinstance(document, dict) else None
    return isinstance(blocks, list) and any(isinstance(block, dict) and "examples" in block for block in blocks)


def rasa_rows(document: dict[str, Any]) -> Iterator[tuple[int | None, Any]]:
    """One row for each example of an intent. Synonyms, patterns and lookup tables are skipped."""
    for block in document["nlu"]:
        if not (isinstance(block, dict) and "intent" in block):
            continue
        examples, start = block.get("examples"), line_of(block, ["examples"])
        if isinstance(examples, list):
            texts = [
                (line_of(examples, [at]), entry.get("text", "") if isinstance(entry, dict) else entry)
                for at, entry in enumerate(examples)
            ]
        else:
            lines = enumerate(str(examples or "").split("\n"), 1)
            texts = [(start and start + at, text.strip().removeprefix("-")) for at, text in lines if text.strip()]
        for line, text in texts:
            yield line, block | {"examples": _ENTITY.sub(r"\1", str(text)).strip()}
