"""The answer in what a chat model wrote: its text, or the tools that it called."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from pairspec.core.text import to_json
from pairspec.items.answers import Answer
from pairspec.items.keys import match_key
from pairspec.runners.prompts.chat import labels
from pairspec.runners.prompts.markup import final_text
from pairspec.runners.prompts.paths import agreed_value, json_in, steps_of
from pairspec.runners.prompts.replies import find_choice
from pairspec.runners.prompts.templates import names_in, shows_letters
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.results import key_of, nothing_at, read_result, tags_in, with_probs_path, with_scores


class ToolCall(NamedTuple):
    name: str
    arguments: Any
    """An object, or JSON text."""


class Written(NamedTuple):
    answer: Answer
    offset: int | None = None
    """Where in the text the option is named, if it is."""


def read_written(text: str, prompt: Prompt, tools: Sequence[ToolCall] = ()) -> Written:
    reading = prompt.reading
    if reading.answer or reading.probs:
        return _at_paths(text, prompt, tools)
    if tools:
        keys = {key_of(tool.name, prompt) or _in_text(_arguments(tool), prompt).answer.key for tool in tools}
        if len(keys) == 1 and None not in keys:
            return Written(Answer("answered", keys.pop()))
        called = ", ".join(f"{tool.name}({_arguments(tool)})" for tool in tools)
        return Written(
            Answer("unreadable", detail=f"no single option is named by {called}. Give `answer`, the label's path")
        )
    return _in_text(text, prompt)


def spellings(prompt: Prompt) -> dict[str, str]:
    """The labels that the model was asked to write, each mapped to its option's key."""
    letters = dict(zip(_letters(prompt), prompt.keys, strict=False))
    if prompt.messages is None or letters:
        return letters
    return {key: key for key in prompt.keys} | dict(_aliases(prompt))


def _arguments(tool: ToolCall) -> str:
    return tool.arguments if isinstance(tool.arguments, str) else to_json(tool.arguments)


def _letters(prompt: Prompt) -> tuple[str, ...]:
    """The options' letters, or none if the model was not shown any."""
    return labels(len(prompt.options)) if prompt.messages is None or shows_letters(prompt.messages) else ()


def _aliases(prompt: Prompt) -> tuple[tuple[str, str], ...]:
    given = [("true", "yes"), ("false", "no")] if prompt.type == "noul" and prompt.messages else []
    keys = ((label, match_key(meant, prompt.options, prompt.type)) for label, meant in (*given, *prompt.reading.labels))
    return tuple((label, key) for label, key in keys if key)


def _in_text(text: str, prompt: Prompt) -> Written:
    if prompt.messages:
        final = final_text(text)
        if not _letters(prompt) and (key := key_of(final.strip(), prompt)):
            return Written(Answer("answered", key), len(final) - len(final.lstrip()))
    if found := find_choice(text, _letters(prompt), prompt.options, _aliases(prompt)):
        return Written(Answer("answered", prompt.options[found.position].key), found.offset)
    documents = json_in(text) if prompt.messages else []
    if prompt.messages and prompt.tag and "question" not in names_in(prompt.messages):
        tags = documents[0] if len(documents) == 1 else tags_in(final, prompt)
        if tags is not None:
            return Written(read_result(tags, prompt))
    hint = "give `answer`, the path to the label in " if documents else ""
    return Written(Answer("unreadable", detail=hint + text or "an empty reply"))


def _at_paths(text: str, prompt: Prompt, tools: Sequence[ToolCall]) -> Written:
    reading = prompt.reading
    documents = [tool.arguments for tool in tools] or json_in(text)
    steps = steps_of(reading.answer or reading.probs)
    try:
        result = agreed_value(documents, steps)
    except LookupError:
        return Written(nothing_at(prompt, " ".join(map(_arguments, tools)) or text))
    read = partial(_in_field, result, prompt)
    answer = with_probs_path(read, documents, prompt) if reading.answer and reading.probs else read(None)
    if tools or reading.probs or not steps or isinstance(result, list | dict):
        return Written(answer)
    field, value = f'"{steps[-1]}"', to_json(result).strip('"')
    final = final_text(text)
    offset = final.find(value, final.find(field) + len(field)) if final.count(field) == 1 else -1
    return Written(answer, offset if offset >= 0 else None)


def _in_field(result: Any, prompt: Prompt, scores: Any) -> Answer:
    if isinstance(result, str) and (_letters(prompt) or key_of(result, prompt) is None):
        found = _in_text(result, prompt).answer
        if found.key is not None:
            return with_scores(found, scores, prompt) if not prompt.tag else found
    return read_result(result, prompt, scores)


def is_one_label(text: str, prompt: Prompt) -> bool:
    """Whether the text is a whole label, and not also the start of another option's."""
    word = text.strip().casefold() if prompt.messages else text.strip()
    known = {label.casefold() if prompt.messages else label: key for label, key in spellings(prompt).items()}
    return word in known and all(key == known[word] for label, key in known.items() if label.startswith(word))
