"""An item as files hold it, and the way to and from `Item`."""

import sys
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Annotated, Any

import orjson
from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, StringConstraints, TypeAdapter

from pairspec.items.item import MAX_OPTIONS, YES_NO, Difficulty, Item, Option, QuestionType, State
from pairspec.items.validation import Name, Text, as_typed

_YES_NO_SPELLINGS = {"true": "yes", "y": "yes", "1": "yes", "false": "no", "n": "no", "0": "no"}
_NO_EXTRA: Mapping[str, Any] = {}


class OptionRecord(BaseModel):
    model_config = ConfigDict(defer_build=True)

    key: Name
    description: Text = ""


@cache
def _option_records() -> TypeAdapter[list[OptionRecord]]:
    return TypeAdapter(list[OptionRecord])


@lru_cache(maxsize=2**16)
def _shared_options(encoded: bytes) -> tuple[Option, ...]:
    # A family repeats a few lists of options, so each is checked once and then shared.
    given = orjson.loads(encoded)
    if isinstance(given, dict):
        given = [{"key": key, "description": description} for key, description in given.items()]
    if not isinstance(given, list):
        raise ValueError("'options' should be a list of {key, description}. Correct it.")
    if len(given) > MAX_OPTIONS:
        raise ValueError(f"there are {len(given)} options, over the limit of {MAX_OPTIONS}. Split the question.")
    entries = [
        {name: value for name, value in entry.items() if value is not None}
        if isinstance(entry, dict)
        else {"key": entry}
        for entry in given
    ]
    records = _option_records().validate_python(entries)
    return tuple(Option(sys.intern(record.key), sys.intern(record.description)) for record in records)


def parse_options(given: Any) -> tuple[Option, ...]:
    """Options from a list of {key, description}, a list of keys, or a mapping of key to description."""
    try:
        return _shared_options(orjson.dumps(given))
    except orjson.JSONEncodeError:
        raise ValueError("'options' holds something other than text. Correct it.") from None


def parse_state(given: Any) -> State:
    if given is None or (isinstance(given, str) and not given.strip()):
        raise ValueError("'state' is empty. Fill it in.")
    state: State = as_typed(given)
    if not isinstance(state, str | dict | list):
        raise ValueError("'state' should be text, or a JSON object or array. Correct it.")
    return state


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Options = Annotated[
    tuple[Option, ...],
    PlainValidator(parse_options, json_schema_input_type=list[OptionRecord | Name] | dict[str, Text | None]),
]
StateField = Annotated[State, PlainValidator(parse_state, json_schema_input_type=State | float)]


class ItemRecord(BaseModel):
    """One input, its question and its right answer. Other fields are kept and can be sliced on."""

    model_config = ConfigDict(extra="allow", defer_build=True, use_attribute_docstrings=True)

    id: Name
    pair_id: Name | None = None
    """Shared by the two halves of a pair. An item without one is unpaired."""
    category: Name = "all"
    """The family. `family` is read too."""
    type: Annotated[QuestionType, BeforeValidator(_lower)] = "choice"
    state: StateField
    """The input: text, or a JSON object or array."""
    question: Annotated[str, StringConstraints(min_length=1), BeforeValidator(as_typed)]
    options: Options = ()
    """In the order shown to the model; for `score`, lowest level first. `noul` needs none."""
    gold: Name
    """The right option's key; `yes` or `no` for `noul`."""
    difficulty: Annotated[Difficulty | None, BeforeValidator(_lower)] = None
    edit: Name | None = None
    """The kind of edit between the halves."""
    group: Name | None = None
    """Pairs from one template or one original share it, and are resampled together."""


_OPTIONAL = [name for name, info in ItemRecord.model_fields.items() if not info.is_required()]


def match_key(typed: str, options: tuple[Option, ...], type: QuestionType = "choice") -> str | None:
    """The key that a label means, whatever its letter case; None if it means none or several."""
    for option in options:
        if option.key == typed:
            return option.key
    folded = typed.strip().casefold()
    if type == "noul":
        folded = _YES_NO_SPELLINGS.get(folded, folded)
    matches = [option.key for option in options if option.key.casefold() == folded]
    return matches[0] if len(matches) == 1 else None


def to_item(row: Mapping[str, Any], file: str = "<items>", line: int | None = None) -> Item:
    """Raises pydantic's ValidationError."""
    fields = dict(row)
    for name in _OPTIONAL:
        if fields.get(name, 0) in (None, ""):
            del fields[name]
    if "category" not in fields and fields.get("family") not in (None, ""):
        fields["category"] = fields.pop("family")
    record = ItemRecord.model_validate(fields)
    options = record.options
    if record.type == "noul":
        options = tuple(Option(match_key(key, YES_NO, "noul") or key, text) for key, text in options) or YES_NO
    return Item(
        id=record.id,
        pair_id=record.pair_id,
        family=sys.intern(record.category),
        type=record.type,
        state=record.state,
        question=sys.intern(record.question),
        options=options,
        gold=match_key(record.gold, options, record.type) or record.gold,
        difficulty=record.difficulty,
        edit=record.edit,
        group=record.group,
        extra=record.model_extra or _NO_EXTRA,
        file=file,
        line=line,
    )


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
        "gold": item.gold,
    }
    return {name: value for name, value in row.items() if value is not None} | dict(item.extra)
