"""Applies a written pair's edit to its state, giving the second half."""

from collections.abc import Sequence
from typing import Any

from pairspec.core.text import shorten, suggest
from pairspec.core.validation import as_typed
from pairspec.items.item import State, state_text
from pairspec.items.state_fields import JsonPath, children, field_at, fields_in, with_field
from pairspec.spec.model import SpecError, WrittenEdit


def apply_edit(state: State, edit: WrittenEdit) -> State:
    """The edited copy. Raises SpecError, with the key at fault, unless the edit makes exactly one change."""
    if edit.remove == ("with_" in edit.model_fields_set):
        raise SpecError('an edit needs either `with` or `remove: true`. To delete text, write `with: ""`.')
    if edit.remove and (edit.path is None or edit.replace is not None):
        raise SpecError('`remove` goes with `path` alone. To delete text, write `with: ""`.', "remove")
    if edit.path is None and edit.replace is None:
        raise SpecError("the edit does not say what to change. Add `replace` or `path`.")
    if edit.path is not None and isinstance(state, str):
        raise SpecError("`path` needs a JSON state, and this one is text. Use `replace` alone.", "path")

    path, field = _follow(state, edit.path or ())
    if edit.remove:
        new = field_at(state, path[:-1]).copy()
        del new[path[-1]]
        path = path[:-1]
    elif edit.replace is None:
        new = edit.with_
    else:
        inner, new = _replace_once(field, edit.replace, as_typed(edit.with_))
        path += inner
    edited: State = with_field(state, path, new)
    if state_text(edited) == state_text(state):
        raise SpecError("the edit changes nothing, so the halves are the same. Correct `with`.", "with")
    if not state_text(edited).strip():
        raise SpecError("the edit leaves the state empty. Change a smaller part.")
    return edited


def _follow(field: Any, steps: Sequence[str]) -> tuple[JsonPath, Any]:
    path: JsonPath = ()
    for step in steps:
        known: dict[str, str | int] = {str(key): key for key, _ in children(field)}
        if step not in known:
            place = f"'{'.'.join(map(str, path))}'" if path else "the state"
            remedy = suggest(step, known) if known else "End the path there."
            raise SpecError(f"{place} has no field '{step}'. {remedy}", "path")
        path += (known[step],)
        field = field[known[step]]
    return path, field


def _replace_once(field: Any, old: str, new: Any) -> tuple[JsonPath, str]:
    if not isinstance(new, str):
        raise SpecError("`with` must be text when it goes with `replace`. Quote it.", "with")
    holders = [(path, text) for path, text in fields_in(field, str) if old in text]
    subject = f"`replace` must match exactly once, and '{shorten(old, 50)}'"
    if not holders:
        remedy = "Copy it exactly" if isinstance(field, str) else "Copy it from a text field, or use `path` alone"
        raise SpecError(f"{subject} is not in the state. {remedy}.", "replace")
    path, text = holders[0]
    # The second search finds overlapping matches, which `count` would miss.
    if len(holders) > 1 or text.find(old, text.find(old) + 1) >= 0:
        times = max(2, sum(text.count(old) for _, text in holders))
        raise SpecError(f"{subject} matches {times} times. Include a neighbouring word.", "replace")
    return path, text.replace(old, new)
