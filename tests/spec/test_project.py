import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from pairspec.api.generating import generate, init
from pairspec.api.inputs import load
from pairspec.core.config import load_config
from pairspec.core.yamlfile import parse_yaml, read_yaml
from pairspec.spec.schemas import KINDS, LINK_PREFIX, SHIPPED, export_schema
from pairspec.spec.starter import BUNDLED
from tests.spec.specs import SPEC, write_spec

SUITE = Path(__file__).resolve().parents[2] / "items"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def linked_validator(path):
    link = path.read_text(encoding="utf-8").splitlines()[0].removeprefix(LINK_PREFIX)
    return Draft202012Validator(json.loads((path.parent / link).read_text(encoding="utf-8")))


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    return Path(init(tmp_path_factory.mktemp("started")).folder)


def test_the_suite_is_what_the_bundled_specs_give():
    assert generate(BUNDLED).warnings == []
    assert contents("items") == contents(SUITE), "run `pairs generate pairspec/spec/bundled`"


@pytest.mark.parametrize("kind", KINDS)
def test_shipped_schemas_are_current(kind):
    shipped = (SHIPPED / f"{kind}.schema.json").read_text(encoding="utf-8")
    assert shipped == export_schema(kind), "run `python -m pairspec.spec.schemas`"
    Draft202012Validator.check_schema(json.loads(shipped))


def test_every_file_satisfies_the_schema_that_it_links(started):
    files = [*started.rglob("*.yaml"), BUNDLED / "returns_policy.yaml"]
    assert len(files) == 18
    for path in files:
        document = read_yaml(path)
        if path.name == "pairs.yaml":  # We read an empty heading as text, and editors as null.
            document = dict.fromkeys(document)
        linked_validator(path).validate(document)


def test_the_schema_catches_a_mistyped_key(started):
    validator = linked_validator(started / "specs" / "returns_policy.yaml")
    assert validator.is_valid(parse_yaml(SPEC, ""))
    assert not validator.is_valid(parse_yaml(SPEC.replace("replace:", "replce:"), ""))


def test_a_new_project_holds_the_suite(started):
    assert contents(started / "items") == contents(SUITE)
    assert len({item.family for item in load(started / "items")}) == 8
    assert {".pairs/", ".env"} <= set((started / ".gitignore").read_text().splitlines())


def test_the_settings_work_as_written_and_uncommented(started):
    assert load_config(started / "pairs.yaml").models == {}
    text = (started / "pairs.yaml").read_text().partition("\n")[2]
    Path("pairs.yaml").write_text(re.sub(r"(?m)^# ", "", text))
    assert load_config().models["in-house"].price.output == 0.4
    linked_validator(started / "pairs.yaml").validate(read_yaml(Path("pairs.yaml")))


def test_init_overwrites_nothing(pairs):
    write_spec(SPEC.replace("shop", "returns_policy"), "returns_policy")
    Path("items").mkdir()
    for name in ("pairs.yaml", ".gitignore", "items/claim_support.yaml"):
        Path(name).write_text("# mine\n")
    before = contents(".")
    result = pairs("init", "--format", "json")
    assert before.items() <= contents(".").items()
    assert sorted(map(Path, json.loads(result.stdout)["kept"])) == sorted(before)
    assert "add .pairs and .env" in result.stderr
    assert len(load("items/returns_policy.yaml")) == 2
