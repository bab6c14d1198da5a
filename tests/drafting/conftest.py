import json

import pytest

from tests.drafting.script import HEADING, ONE_PAIR, SPEC, WRITER, Script


@pytest.fixture
def script(standin):
    SPEC.parent.mkdir()
    SPEC.write_text(HEADING + ONE_PAIR)
    standin.brain = Script()
    return standin.brain


@pytest.fixture
def draft(pairs):
    def run(*arguments, spec=SPEC, model=WRITER):
        result = pairs("draft", spec, "-m", model, "--format", "json", *arguments)
        result.json = json.loads(result.stdout) if result.stdout else None
        return result

    return run
