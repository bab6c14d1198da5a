"""The JSON Schemas that editors use. `python -m pairspec.spec.schemas` rewrites the shipped copies."""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema

from pairspec.core.config import Config
from pairspec.core.files import read_text, write_text
from pairspec.items.formats.record import ItemRecord
from pairspec.items.formats.rows import FORMAT
from pairspec.spec.model import Spec

SchemaName = Literal["spec", "items", "config"]
KINDS: tuple[SchemaName, ...] = ("spec", "items", "config")
SHIPPED = Path(__file__).parents[1] / "schemas"
LINK_PREFIX = "# yaml-language-server: $schema="


def schema_link(kind: SchemaName) -> str:
    """The first line of a YAML file, which links it to the schema that `place_schema` puts beside it."""
    return f"{LINK_PREFIX}./.{kind}.schema.json\n"


def place_schema(kind: SchemaName, folder: Path) -> None:
    """Puts a hidden copy of the schema in the folder, so that the link works offline and after a move."""
    path, text = folder / f".{kind}.schema.json", read_text(SHIPPED / f"{kind}.schema.json")
    if not path.is_file() or read_text(path) != text:
        write_text(path, text)


class _WithDocstrings(GenerateJsonSchema):
    """A field's docstring is its description. Pydantic can do this too, but reads the source in every command."""

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        made, model = super().model_schema(schema), schema["cls"]
        for parent in reversed([each for each in model.__mro__ if each.__module__.startswith("pairspec.")]):
            (definition,) = ast.parse(inspect.getsource(parent)).body
            assert isinstance(definition, ast.ClassDef)
            for statements in pairwise(definition.body):
                match statements:
                    case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        field = made["properties"][model.model_fields[name].alias or name]
                        field["description"] = inspect.cleandoc(text)
        return made


def export_schema(kind: SchemaName) -> str:
    model = Spec if kind == "spec" else Config
    schema = _items_schema() if kind == "items" else model.model_json_schema(schema_generator=_WithDocstrings)
    if kind == "config":
        # A file or heading whose entries are all commented out is null.
        schema["type"] = ["object", "null"]
        schema["properties"] = {
            name: {"anyOf": [part, {"type": "null"}]} for name, part in schema["properties"].items()
        }
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema, indent=2) + "\n"


def _items_schema() -> dict[str, Any]:
    item = ItemRecord.model_json_schema(schema_generator=_WithDocstrings)
    definitions = item.pop("$defs")
    shared = {name: field for name, field in item["properties"].items() if name not in ("id", "pair_id")}
    item["required"] = ["id", "state"]
    file = {
        "format": {"const": FORMAT},
        "generated_from": {"type": "array", "items": {"type": "string"}, "description": "The specs' file names."},
        "generated_with": {"type": "object", "description": "The options of `pairs generate`, and the specs' digest."},
        "checksum": {"type": "string", "description": "Lets `pairs generate` notice an edit by hand."},
        "items": {"type": "array", "items": {"$ref": "#/$defs/Item"}},
    }
    return {
        "title": "Items",
        "description": "Items for `pairs run`. A field at the top holds for every item that does not set its own.",
        "type": "object",
        "properties": file | shared,
        "required": ["items"],
        "$defs": definitions | {"Item": item},
    }


if __name__ == "__main__":
    for each in KINDS:
        write_text(SHIPPED / f"{each}.schema.json", export_schema(each))
