import json

import pytest

from tests.validators.sets import save


@pytest.fixture
def lint(pairs):
    """The findings on rows, or on a path."""

    def findings(rows, *arguments):
        result = pairs("lint", save(rows) if isinstance(rows, list) else rows, "--format", "json", *arguments)
        assert result.exit_code in (0, 1), result.stderr
        return json.loads(result.stdout)["findings"]

    return findings


@pytest.fixture
def found(lint):
    """The rule and the pair of each finding."""
    return lambda *arguments: [(finding["rule"], finding["pair_id"]) for finding in lint(*arguments)]
