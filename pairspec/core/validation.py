"""Pydantic field types for hand-written files, and validation errors turned into `Problem`s."""

import json
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from pairspec.core.errors import Problem
from pairspec.core.text import shorten, suggest
from pairspec.core.yamlfile import line_of


def as_typed(value: Any) -> Any:
    """Turn a number, boolean or null back into the text that was typed, for a field that expects text."""
    return json.dumps(value) if value is None or isinstance(value, int | float) else value


_Scalar = str | float | bool
Text = Annotated[str, BeforeValidator(as_typed, json_schema_input_type=_Scalar)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1),
    BeforeValidator(as_typed, json_schema_input_type=_Scalar),
]


class StrictModel(BaseModel):
    """Frozen, with unknown keys refused. Attribute docstrings become the JSON Schema's descriptions."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def problems_from(error: ValidationError, model: type[BaseModel], document: Any, file: str) -> list[Problem]:
    """One problem for each error that `model` found in a YAML document."""
    return [
        Problem(describe(fault, _keys_at(model, fault["loc"][:-1])), file, line_of(document, fault["loc"]))
        for fault in error.errors()
    ]


def _keys_at(model: type[BaseModel], path: Iterable[str | int]) -> list[str]:
    """The keys of the mapping that `path` leads to."""
    for step in path:
        if step in model.model_fields:
            model = next(_models_in(model.model_fields[str(step)].annotation), model)
    return [info.alias or name for name, info in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)


def describe(fault: ErrorDetails, keys: Iterable[str] = ()) -> str:
    name = next((step for step in reversed(fault["loc"]) if isinstance(step, str)), None)
    subject = f"'{name}'" if name else "this entry"
    match fault["type"]:
        case "missing":
            return f"{subject} is missing. Add it."
        case "extra_forbidden":
            others = [key for key in keys if key != name]
            return f"{subject} is not a key here. {suggest(str(name), others) if others else 'Remove it.'}"
        case "string_too_short":
            return f"{subject} is empty. Fill it in."
        case "value_error":
            return str(fault["ctx"]["error"])
        case "model_type" | "dict_type":
            wanted = "should be a mapping of keys to values"
        case _:
            wanted = fault["msg"].removeprefix("Input ")
    return f"{subject} {wanted}, not {shorten(repr(fault['input']), 60)}. Correct it."
