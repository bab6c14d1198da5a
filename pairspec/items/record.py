"""An item as files hold it, and the way to and from `Item`."""

import math
import sys
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, get_args

import orjson
from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, StringConstraints

from pairspec.items.cells import parse_list
from pairspec.items.columns import Columns
from pairspec.items.item import MAX_OPTIONS, YES_NO, Difficulty, Item, Option, QuestionType, State
from pairspec.items.validation import Name, Text, as_typed

MAX_FIELD_DEPTH = 64

_YES_NO_SPELLINGS = {"true": "yes", "y": "yes", "1": "yes", "false": "no", "n": "no", "0": "no"}
_NO_EXTRA: Mapping[str, Any] = {}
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
    """A copy that every format can hold. Raises ValueError, naming the field, for what one could not."""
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


FIELDS = ("id", "pair_id", "category", "type", "difficulty", "edit", "group", "state", "question", "options", "gold")
_FIELDS = frozenset(FIELDS)
_OPTIONAL = [name for name, info in ItemRecord.model_fields.items() if not info.is_required()]
_TYPES: dict[Any, QuestionType] = {name: name for name in get_args(QuestionType)} | {None: "choice", "": "choice"}
_DIFFICULTIES: dict[Any, Difficulty | None] = {name: name for name in get_args(Difficulty)} | {None: None, "": None}


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).strip().casefold()


def match_key(typed: str, options: tuple[Option, ...], type: QuestionType = "choice") -> str | None:
    """The key that a label means, whatever its letter case; None if it means none or several."""
    for option in options:
        if option.key == typed:
            return option.key
    folded = _folded(typed)
    if type == "noul":
        folded = _YES_NO_SPELLINGS.get(folded, folded)
    matches = [option.key for option in options if _folded(option.key) == folded]
    return matches[0] if len(matches) == 1 else None


def to_item(row: Mapping[str, Any], file: str = "<items>", line: int | None = None) -> Item:
    """Raises ValueError, which for a fault in one of `FIELDS` is pydantic's ValidationError."""
    if "family" in row and row.get("category") in (None, "") and row["family"] not in (None, ""):
        row = {name: value for name, value in row.items() if name != "family"} | {"category": row["family"]}
    try:
        return _from_plain_row(row, file, line)
    except (KeyError, TypeError, ValueError):
        return _from_plain_row(_validated(row), file, line)


def _validated(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row with numbers spelt out and keywords in lower case, or every fault in it."""
    fields = {name: value for name, value in row.items() if name not in _OPTIONAL or value not in (None, "")}
    for name in ("id", "question"):
        if name in fields and (fields[name] is None or not str(fields[name]).strip()):
            fields[name] = ""
    return dict(ItemRecord.model_validate(fields)) | {"options": fields.get("options")}


def _from_plain_row(row: Mapping[str, Any], file: str, line: int | None) -> Item:
    # Most rows need no conversion, and pydantic would take several times as long to find that out.
    get, strip = row.get, str.strip
    item = object.__new__(Item)  # Passing fourteen keywords would be a sixth of the time that loading takes.
    item.file, item.line = file, line
    item.family, item.type, item.difficulty, item.edit = _labels(
        get("category"), get("type"), get("difficulty"), get("edit")
    )
    options = get("options")
    options = () if options is None or options == "" else parse_options(options)
    item.options = _yes_and_no(options) if item.type == "noul" else options
    item.id, state, question, gold = strip(row["id"]), row["state"], row["question"], strip(row["gold"])
    pair_id, group = get("pair_id"), get("group")
    if not (item.id and gold and strip(question)):
        raise ValueError("'id', 'question' or 'gold' is blank. Fill it in.")
    f"{item.id}{question}{gold}{pair_id}{group}".encode()  # Fails on a lone surrogate.
    item.pair_id = None if pair_id is None else strip(pair_id) or None
    item.group = None if group is None else strip(group) or None
    item.state = state if type(state) is str and state.isascii() and state.strip() else parse_state(state)
    item.question = sys.intern(question) if type(question) is str else question
    item.gold = match_key(gold, item.options, item.type) or gold
    item.extra = _NO_EXTRA
    if not _FIELDS.issuperset(row):
        item.extra = {name: plain_json(value, name) for name, value in row.items() if name not in _FIELDS}
    return item


@lru_cache(maxsize=2**12)
def _labels(family: Any, kind: Any, difficulty: Any, edit: Any) -> tuple[str, QuestionType, Difficulty | None, Any]:
    # One spelling for the names that items are sliced by: macOS stores accents apart from their letters.
    family, edit = (unicodedata.normalize("NFC", "" if name is None else name).strip() for name in (family, edit))
    f"{family}{edit}".encode()
    return family or "all", _TYPES[kind], _DIFFICULTIES[difficulty], edit or None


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
        "gold": item.gold,
    }
    return {name: value for name, value in row.items() if value is not None} | dict(item.extra)
