"""An item's record in a file, and its conversion to and from `Item`."""

import math
import sys
import unicodedata
from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Annotated, Any

import orjson
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    StringConstraints,
)

from pairspec.core.text import shorten
from pairspec.core.validation import Name, Text, as_typed
from pairspec.items.formats.cells import parse_list
from pairspec.items.formats.columns import Columns
from pairspec.items.item import MAX_OPTIONS, YES_NO, Difficulty, Item, Option, QuestionType, State, expectation, ticked
from pairspec.items.keys import match_key
from pairspec.items.spelling import folded

MAX_FIELD_DEPTH = 64

_OPTION_COLUMNS = Columns(optional=("key", "description"))


class OptionRecord(BaseModel):
    model_config = ConfigDict(defer_build=True)

    key: Name
    description: Text = ""


@lru_cache(maxsize=2**14)
def _shared_options(encoded: bytes) -> tuple[Option, ...]:
    # A family repeats a few lists of options, so each is checked once and then shared.
    given = orjson.loads(encoded)
    if isinstance(given, str):
        given = _typed_options(given)
    if isinstance(given, dict):
        given = [{"key": key, "description": description} for key, description in given.items()]
    if not isinstance(given, list):
        raise ValueError("'options' should be a list of {key, description}. Correct it.")
    if len(given) > MAX_OPTIONS:
        raise ValueError(f"there are {len(given)} options, over the limit of {MAX_OPTIONS}. Split the question.")
    return tuple(map(_option, given))


def _typed_options(text: str) -> Any:
    try:
        given = parse_list(text)
    except ValueError as error:
        raise ValueError(f"in 'options', {error}. Correct it, or write `a|b|c`.") from None
    if text.strip().startswith(("[", "{")) and text.strip().endswith(("]", "}")):
        return given
    parts = (entry.partition(": ") for entry in given)
    return [{"key": key, "description": description.strip()} for key, _, description in parts]


def _option(entry: Any) -> Option:
    fields = _OPTION_COLUMNS.rename(entry) if isinstance(entry, dict) else {"key": entry}
    if "key" not in fields:
        raise ValueError("an option has no 'key'. Write each as {key, description}.")
    key, description = as_typed(fields["key"]), fields.get("description")
    description = "" if description is None else as_typed(description)
    if not isinstance(key, str) or not isinstance(description, str):
        raise ValueError("an option's key and description should be text. Correct it.")
    if not key.strip():
        raise ValueError("an option's key is empty. Fill it in.")
    return _shared_option(key.strip(), description)


_shared_option = lru_cache(maxsize=2**14)(Option)


def parse_options(given: Any) -> tuple[Option, ...]:
    """Options from a list of {key, description} or of keys, a mapping of key to description, or `a|b|c`."""
    try:
        return _shared_options(orjson.dumps(given))
    except orjson.JSONEncodeError:
        raise ValueError("'options' holds something other than text. Correct it.") from None


def plain_json(value: Any, name: str, depth: int = 0) -> Any:
    """A copy made of plain JSON values. Raises ValueError, naming the field, for any other value."""
    if hasattr(value, "tolist"):  # numpy's arrays and scalars.
        value = value.tolist()
    if isinstance(value, str):
        if not value.isascii():
            try:
                value.encode()
            except UnicodeEncodeError:
                raise ValueError(f"'{name}' holds half of a character (a lone surrogate). Remove it.") from None
        return str(value)
    if isinstance(value, dict | list | tuple):
        if depth == MAX_FIELD_DEPTH:
            raise ValueError(f"'{name}' is nested deeper than the limit of {MAX_FIELD_DEPTH} levels. Flatten it.")
        if not isinstance(value, dict):
            return [plain_json(entry, name, depth + 1) for entry in value]
        if not all(isinstance(key, str) for key in value):
            raise ValueError(f"'{name}' has a key that is not text. Correct it.")
        return {plain_json(key, name): plain_json(entry, name, depth + 1) for key, entry in value.items()}
    if value is None or (isinstance(value, int) and -(2**63) <= value < 2**64):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    what = "a number that is too large, or NaN" if isinstance(value, int | float) else f"a {type(value).__name__}"
    raise ValueError(f"'{name}' holds {what}. Write it as text, in quotes.")


def parse_state(given: Any) -> State:
    if type(given) is str and given.isascii() and given.strip():  # A fast path for the usual case.
        return given
    if given is None or (isinstance(given, str) and not given.strip()):
        raise ValueError("'state' is empty. Fill it in.")
    state: State = as_typed(plain_json(given, "state"))
    return state


def _lower(value: Any) -> Any:
    return unicodedata.normalize("NFKC", value).strip().lower() if isinstance(value, str) else value


Options = Annotated[
    tuple[Option, ...],
    PlainValidator(parse_options, json_schema_input_type=list[OptionRecord | Name] | dict[str, Text | None]),
]
StateField = Annotated[State, PlainValidator(parse_state, json_schema_input_type=State | float)]


def _blank_if_null(value: Any) -> Any:
    return "" if value is None or (isinstance(value, str) and not value.strip()) else as_typed(value)


# Names that reports slice by are normalised to NFC, since macOS stores accents as separate characters.
Label = Annotated[Name, AfterValidator(partial(unicodedata.normalize, "NFC"))]


class ItemRecord(BaseModel):
    """One input, its question and its right answer. Other fields are kept and can be sliced on."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    id: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1),
        BeforeValidator(_blank_if_null, json_schema_input_type=str | float),
    ]
    pair_id: Name | None = None
    """Shared by the two halves of a pair. An item without one is unpaired."""
    category: Label = "all"
    """The family. `family` is read too."""
    type: Annotated[QuestionType, BeforeValidator(_lower)] = "choice"
    state: StateField
    """The input: text, or a JSON object or array."""
    question: Annotated[str, StringConstraints(min_length=1), BeforeValidator(_blank_if_null)]
    options: Options = ()
    """In the order shown to the model; for `score`, lowest level first. `noul` needs none."""
    gold: Name
    """The right option's key; `yes` or `no` for `noul`. A pair with `expect: same` may go without."""
    difficulty: Annotated[Difficulty | None, BeforeValidator(_lower)] = None
    edit: Label | None = None
    """The kind of edit between the halves."""
    group: Name | None = None
    """Pairs from one template or one original share it, and are resampled together."""


FIELDS = ("id", "pair_id", "category", "type", "difficulty", "edit", "group", "state", "question", "options", "gold")
_OPTIONAL = frozenset(name for name, info in ItemRecord.model_fields.items() if not info.is_required())


def to_item(row: Mapping[str, Any], file: str = "<items>", line: int | None = None) -> Item:
    """Validate a row. Raises pydantic's ValidationError for a bad value in `FIELDS`, and otherwise ValueError."""
    fields = {
        name: value
        for name, value in row.items()
        if name not in _OPTIONAL or (value.strip() if type(value) is str else value is not None)
    }
    if "category" not in fields and fields.get("family") not in (None, ""):
        fields["category"] = fields.pop("family")
    unlabelled = "expect" in row and expectation(row["expect"]) == "same" and row.get("gold") in (None, "")
    if unlabelled:
        fields["gold"] = "none"  # A placeholder to pass validation; it is dropped below.
    if "must_pass" in row and ticked(row["must_pass"]) is None:
        raise ValueError(f"'must_pass' should be true or false, not '{shorten(str(row['must_pass']))}'. Correct it.")
    record = ItemRecord.__pydantic_validator__.validate_python(fields)
    options = _yes_and_no(record.options) if record.type == "noul" else record.options
    return Item(
        id=record.id,
        state=record.state,
        question=sys.intern(record.question),
        options=options,
        gold="" if unlabelled else _gold_key(record.gold, options, record.type),
        type=record.type,
        pair_id=record.pair_id,
        family=sys.intern(record.category),
        difficulty=record.difficulty,
        edit=record.edit and sys.intern(record.edit),
        group=record.group,
        extra={name: plain_json(value, name) for name, value in record.__pydantic_extra__.items()},
        file=file,
        line=line,
    )


def _gold_key(gold: str, options: tuple[Option, ...], type: QuestionType) -> str:
    return match_key(gold, options, type) or match_key(folded(gold), options, type) or gold


@lru_cache(maxsize=2**12)
def _yes_and_no(options: tuple[Option, ...]) -> tuple[Option, ...]:
    return tuple(Option(match_key(key, YES_NO, "noul") or key, text) for key, text in options) or YES_NO


def to_row(item: Item) -> dict[str, Any]:
    """The item's flat fields, without those that are unset."""
    row = {
        "id": item.id,
        "pair_id": item.pair_id,
        "category": item.family,
        "type": None if item.type == "choice" else item.type,
        "difficulty": item.difficulty,
        "edit": item.edit,
        "group": item.group,
        "state": item.state,
        "question": item.question,
        "options": [{"key": key, "description": description} for key, description in item.options],
        "gold": item.gold or None,
    }
    return {name: value for name, value in row.items() if value is not None} | dict(item.extra)
