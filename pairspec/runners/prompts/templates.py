"""Users' templates, in Jinja's sandbox. An item's text is only ever a value, never a template."""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from urllib.parse import quote

from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.core.text import listing, shorten
from pairspec.items.item import Option
from pairspec.runners.prompts.chat import labels
from pairspec.runners.prompts.variants import Prompt

if TYPE_CHECKING:
    from jinja2 import Environment

# Any other name is the input, or one of its fields.
_NOT_INPUT = frozenset({"question", "options", "type", "examples", "key"})


class TemplateFault(PairsError):
    """A template is malformed, or does not fit an item."""


class _Key(str):
    """An option's key, which also has `key`, `description` and `letter`."""

    key: str
    description: str
    letter: str

    @classmethod
    def of(cls, option: Option, letter: str) -> Self:
        key = cls(option.key)
        key.key, key.description, key.letter = option.key, option.description, letter
        return key


class _Options(dict[str, str]):
    def __str__(self) -> str:
        return "\n".join(f"{key}: {text}" if text else key for key, text in self.items())


@lru_cache(maxsize=4096)
def _options(options: tuple[Option, ...]) -> _Options:
    lettered = zip(options, labels(len(options)), strict=True)
    return _Options({_Key.of(option, letter): option.description for option, letter in lettered})


def variables(prompt: Prompt, question: str, label_of: Callable[[Prompt, str], str]) -> Json:
    examples = [{"state": each.state, "key": gold, "label": label_of(each, gold)} for each, gold in prompt.examples]
    fields = prompt.state if isinstance(prompt.state, dict) else {}
    shown = {"question": question, "options": _options(prompt.options), "type": prompt.type, "examples": examples}
    return {**fields, "state": prompt.state, **shown}


def _to_json(value: Any, indent: int | None = None) -> str:
    """Jinja's own `tojson` sorts keys and escapes for HTML."""
    return json.dumps(value, ensure_ascii=False, indent=indent, default=list)


def _as_text(value: Any) -> str:
    from jinja2 import Undefined

    if isinstance(value, str | _Options | Undefined):
        return str(value)
    if callable(value):
        raise TypeError(f"there is no field '{getattr(value, '__name__', value)}'")
    return _to_json(value)


@cache
def _environment(in_url: bool) -> "Environment":
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    class Sandbox(ImmutableSandboxedEnvironment):
        def getattr(self, obj: Any, attribute: str) -> Any:
            """A field named `items` or `values` takes precedence over the dict method."""
            is_field = isinstance(obj, dict) and not isinstance(obj, _Options) and attribute in obj
            return obj[attribute] if is_field else super().getattr(obj, attribute)

    finalize = (lambda value: quote(_as_text(value), safe="")) if in_url else _as_text
    sandbox = Sandbox(undefined=StrictUndefined, keep_trailing_newline=True, finalize=finalize)
    sandbox.filters |= {"tojson": _to_json, "string": _as_text}
    if in_url:
        sandbox.filters["urlencode"] = _as_text  # Every value is encoded already.
    # A request must come out the same each time, or its stored answer is never found.
    del sandbox.filters["random"], sandbox.globals["lipsum"]
    return sandbox


class _Compiled(NamedTuple):
    text: Callable[[Json], str]
    value: Callable[[Json], Any] | None
    """Evaluates a template that is a single expression, keeping the value's type. None for other templates."""
    names: frozenset[str]
    shows_letters: bool


@lru_cache(maxsize=4096)
def _compile(source: str, in_url: bool = False) -> _Compiled:
    from jinja2 import TemplateSyntaxError, meta, nodes

    sandbox = _environment(in_url)
    try:
        tree = sandbox.parse(source)
        names = frozenset(meta.find_undeclared_variables(tree))
        parts = tree.body[0].nodes if len(tree.body) == 1 and isinstance(tree.body[0], nodes.Output) else []
        is_lone = len(parts) == 1 and source.startswith("{{") and source.endswith("}}")
        value = sandbox.compile_expression(source[2:-2].strip("-"), undefined_to_none=False) if is_lone else None
        letters = any(node.attr == "letter" for node in tree.find_all(nodes.Getattr)) and "options" in names
        return _Compiled(sandbox.from_string(source).render, value, names, letters)
    except TemplateSyntaxError as error:
        line = "".join(source.splitlines()[error.lineno - 1 : error.lineno])
        raise TemplateFault(
            f"{shorten(line, 60)!r} is not a valid template: {str(error.message).rstrip('.')}. "
            "To send literal braces, put them between {% raw %} and {% endraw %}."
        ) from None


def texts_in(value: Any) -> Iterator[str]:
    """Every text in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(inner)


def names_in(template: Any) -> set[str]:
    """The variables that a text, or the texts in a JSON value, use."""
    return {name for text in texts_in(template) if "{" in text for name in _compile(text).names}


def uses_input(template: Any) -> bool:
    return bool(names_in(template) - _NOT_INPUT)


def shows_letters(template: Any) -> bool:
    return any(_compile(text).shows_letters for text in texts_in(template) if "{" in text)


def check_template(template: Any, what: str) -> None:
    if "key" in names_in(template):
        raise TemplateFault("`key` can be used only in `headers`, since everything else is stored. Move it there.")
    if not uses_input(template):
        raise TemplateFault(f"the input is never used in {what}, so the model would not see it. Add {{{{ state }}}}.")


def render(template: Any, values: Json, *, keep_types: bool = False, in_url: bool = False) -> Any:
    """A JSON value with its texts filled in. With `keep_types`, a lone `{{ x }}` gives x itself, not x as text."""
    if isinstance(template, Mapping):
        return {name: render(inner, values, keep_types=keep_types) for name, inner in template.items()}
    if isinstance(template, list):
        return [render(inner, values, keep_types=keep_types) for inner in template]
    if not isinstance(template, str) or "{" not in template:
        return template
    compiled = _compile(template, in_url)
    try:
        if keep_types and compiled.value:
            value = compiled.value(values)
            return value if type(value) is str else json.loads(_to_json(value))
        return compiled.text(values)
    except Exception as error:  # An expression may raise anything.
        state = values.get("state")
        kind = f"has the fields {listing(state)}" if isinstance(state, dict) else "has no fields"
        remedy = f"The input is `state`, and {kind}." if "state" in values else "Correct it."
        raise TemplateFault(f"{shorten(template, 60)!r} cannot be filled in: {error}. {remedy}") from None
