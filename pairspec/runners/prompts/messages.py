"""A user's own chat messages: read from their files, and filled in for an item."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pairspec.core.files import read_text
from pairspec.core.jsonfile import Json, read_json
from pairspec.core.text import shorten, to_json
from pairspec.core.yamlfile import read_yaml
from pairspec.runners.prompts.chat import labels
from pairspec.runners.prompts.paths import steps_of
from pairspec.runners.prompts.templates import (
    TemplateFault,
    check_template,
    names_in,
    render,
    shows_letters,
    uses_input,
    variables,
)
from pairspec.runners.prompts.variants import Prompt

SYSTEM_ROLES = ("system", "developer")
_READERS = {".json": read_json, ".yaml": read_yaml, ".yml": read_yaml}
_FORM = "Write each as {role: user, content: ...}"

Reply = Callable[[Any, int], list[Json]]
"""Builds the turns in which the model answers a worked example, given the answer and the example's number."""


def load_messages(given: Any, folder: Path) -> list[Any]:
    """The validated messages, with every file's text inlined, so that a stored run does not depend on the files."""
    if isinstance(given, str) and "{{" in given:
        given = [{"role": "user", "content": given}]
    elif isinstance(given, str):
        path = _file(given, folder)
        reader, folder = _READERS.get(path.suffix.lower()), path.parent
        given = reader(path) if reader else [{"role": "user", "content": read_text(path)}]
        given = given.get("messages") if isinstance(given, dict) else given
    if not isinstance(given, list):
        raise TemplateFault(f"`messages` should be a list, or a file that holds one. {_FORM}.")
    messages = [_message(entry, folder) for entry in given]
    check_template(messages, "`messages`")
    return messages


def _file(name: str, folder: Path) -> Path:
    path = folder / Path(name).expanduser()
    if len(name) > 255 or not path.is_file():
        raise TemplateFault(f"there is no file {shorten(str(path))}. Name a file, or list the messages.")
    return path


def _message(entry: Any, folder: Path) -> Any:
    if isinstance(entry, str) and entry.startswith("{{") and entry.endswith("}}"):
        return entry
    if not _is_message(entry, "file"):
        turns = 'or as "{{ state }}" for an input that is a conversation'
        raise TemplateFault(f"{shorten(to_json(entry), 60)} is not a message. {_FORM}, {turns}.")
    message = dict(entry)
    if "file" in message:
        if "content" in message:
            raise TemplateFault("a message has both `file` and `content`. Keep one.")
        message["content"] = read_text(_file(str(message.pop("file")), folder))
    if isinstance(message.get("content"), dict):
        raise TemplateFault('a `content` is a mapping. Put text that starts with a brace in quotes: "{{ state }}".')
    return message


def _is_message(entry: Any, *bodies: str) -> bool:
    has_role = isinstance(entry, dict) and isinstance(entry.get("role"), str)
    return has_role and any(name in entry for name in ("content", "tool_calls", *bodies))


def own_label(prompt: Prompt, key: str) -> str:
    """What the user's classifier calls the option."""
    if shows_letters(prompt.messages):
        return labels(len(prompt.options))[prompt.keys.index(key)]
    return next((label for label, meant in prompt.reading.labels if meant == key), key)


def in_text(said: Any, number: int) -> list[Json]:
    return [{"role": "assistant", "content": said if isinstance(said, str) else to_json(said)}]


def own_turns(prompt: Prompt, reply: Reply = in_text) -> list[Json]:
    """The user's messages for the prompt. Worked examples go before the first message that holds the input."""
    template = prompt.messages or []
    values = variables(prompt, prompt.question, own_label)
    if not prompt.examples or "examples" in names_in(template):
        return _instructed(_filled(template, values), prompt)
    first = next(at for at, entry in enumerate(template) if uses_input(entry))
    asking = template[first:]
    if any(isinstance(entry, dict) and entry["role"] in SYSTEM_ROLES and uses_input(entry) for entry in asking):
        raise TemplateFault("the input is in a system message, so examples cannot be turns. Loop over `examples`.")
    messages = _filled(template[:first], values)
    for number, (example, gold) in enumerate(prompt.examples):
        turns = _filled(asking, variables(example, example.question, own_label))
        messages += [turn for turn in turns if turn["role"] not in SYSTEM_ROLES]
        said: Any = own_label(example, gold)
        for step in reversed(steps_of(prompt.reading.answer)):
            said = [said] if step.isdecimal() else {step: said}
        messages += reply(said, number)
    return _instructed(messages + _filled(asking, values), prompt)


def _filled(template: list[Any], values: Json) -> list[Json]:
    messages = []
    for entry in template:
        if isinstance(entry, dict):
            messages.append(render(entry, values))
            continue
        turns = render(entry, values, keep_types=True)
        if not isinstance(turns, list) or not all(map(_is_message, turns)):
            raise TemplateFault(f"{entry} is not a list of turns, each with a `role` and a `content`. {_FORM}.")
        messages += turns
    return messages


def _instructed(messages: list[Json], prompt: Prompt) -> list[Json]:
    """Apply a variant: its `system` replaces the first system message, and its `advice` is appended to that."""
    if not (prompt.system or prompt.advice):
        return messages
    has_one = bool(messages) and messages[0]["role"] in SYSTEM_ROLES
    first = messages[0] if has_one else {"role": "system", "content": ""}
    if prompt.system and has_one and prompt.messages and uses_input(prompt.messages[0]):
        raise TemplateFault("`system` would replace the message that holds the input. Give the variant `messages`.")
    content = prompt.system or first["content"]
    if prompt.advice and isinstance(content, list):
        content = [*content, {"type": "text", "text": prompt.advice}]
    elif prompt.advice:
        content = f"{content} {prompt.advice}" if content else prompt.advice
    return [first | {"content": content}, *messages[has_one:]]
