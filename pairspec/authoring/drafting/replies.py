"""Turns a model's reply into spec entries. The reply is untrusted, so only known fields are copied from it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pairspec.authoring.drafting.targets import Target
from pairspec.core.validation import as_typed
from pairspec.items.formats.record import plain_json
from pairspec.items.keys import match_key
from pairspec.spec.question import SpecQuestion

_OBJECT = re.compile(r'\{\s*"')
_KIND = re.compile(r"[a-z][a-z0-9_]{0,39}")
_EDIT_KEYS = ("path", "replace", "with", "remove")
# Models put real line breaks inside strings.
_decode = json.JSONDecoder(strict=False).raw_decode


def draft_in(reply: str, number: int) -> dict[str, Any] | None:
    """The last draft with this number, whatever prose, code fences or lists surround it."""
    drafts = {str(draft.get("n", at)): draft for at, draft in enumerate(_objects_with_an_edit(reply), 1)}
    return drafts.get(str(number))


def _objects_with_an_edit(reply: str) -> Iterator[dict[str, Any]]:
    at = 0
    while opening := _OBJECT.search(reply, at):
        at = opening.start() + 1
        try:
            found, end = _decode(reply, opening.start())
        except ValueError:
            continue
        except RecursionError:
            return
        if "edit" in found:
            yield found
            at = end


def entry_from(
    draft: Mapping[str, Any], target: Target, question: SpecQuestion, own: Mapping[str, Any]
) -> dict[str, Any]:
    """The spec entry for a draft, with the fields in `own` added. Raises ValueError if the draft is unusable."""
    edit = draft["edit"]
    if not isinstance(edit, dict):
        raise ValueError("'edit' should be an object.")
    kind, difficulty = edit.get("kind"), draft.get("difficulty")
    outcome = {"gold": _key(edit, question)}
    if target.before == target.after:
        if "gold" in edit and outcome["gold"] != _key(draft, question):
            raise ValueError("the edit changes the answer, and it should leave it as it is.")
        outcome = {"expect": "same"}
    entry = {
        "state": draft.get("state") if target.state is None else target.state,
        **own,
        "gold": _key(draft, question),
        "edit": {name: edit[name] for name in _EDIT_KEYS if name in edit}
        | outcome
        | {"kind": kind if isinstance(kind, str) and _KIND.fullmatch(kind) else target.kind},
        "difficulty": difficulty if difficulty in ("easy", "hard") else target.difficulty,
        "author": "model",
        "draft": True,
    }
    return {name: plain_json(value, name) for name, value in entry.items()}


def _key(holder: Mapping[str, Any], question: SpecQuestion) -> str:
    typed = str(as_typed(holder.get("gold", "")))
    return match_key(typed, question.options, question.type) or typed
