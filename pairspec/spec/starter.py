"""The files that a new project starts with."""

from pathlib import Path

from pairspec.core.errors import PairsError
from pairspec.core.files import read_text
from pairspec.core.text import suggest
from pairspec.spec.schemas import LINK_PREFIX, schema_link

BUNDLED = Path(__file__).with_name("bundled")
SUITES = {"written": BUNDLED, "hard": Path(__file__).with_name("hard")}

_GITIGNORE = """\
# Stored calls, and keys
.pairs/
.env
"""

_CONFIG = """\
## Settings for `pairs`, all optional. Remove one "# " from a line to use it.
## Keys never go here: they come from the environment or from .env.

## Names for `-m`, or settings for a built-in name.
models:
#   tev:
#     concurrency: 16
#     rpm: 600
#   in-house:
#     model: openai:my-model
#     base_url: http://localhost:8000/v1
#     key_env: IN_HOUSE_API_KEY
#     price: {input: 0.1, output: 0.4}  # dollars per million tokens

## Prompts for `--variant`, beside the built-in ones.
variants:
#   check_dates:
#     advice: Count the days before you answer.

## `pairs lint --explain RULE` describes a rule and its thresholds.
lint:
#   ignore: []
"""


def starter_files(suite: str) -> dict[str, str]:
    """Each file's text, by its path in the project."""
    if suite not in SUITES:
        raise PairsError(f"There is no suite '{suite}'. {suggest(suite, SUITES)}")
    files = {"pairs.yaml": schema_link("config") + _CONFIG, ".gitignore": _GITIGNORE}
    for spec in sorted(SUITES[suite].glob("*.yaml")):
        lines = [line for line in read_text(spec).splitlines(keepends=True) if not line.startswith(LINK_PREFIX)]
        files[f"specs/{spec.name}"] = schema_link("spec") + "".join(lines)
    return files
