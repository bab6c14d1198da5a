import json
from itertools import count

import pytest

from pairspec.api.project import Project


def pytest_ignore_collect(config):
    """These modules import torch, which `make test` does without."""
    return "not local" in config.option.markexpr or None


@pytest.fixture
def answers(pairs, project):
    """Runs a model on items from the command line, with a new store unless told, and gives its answers by item id."""
    from pairspec.api.gathering import gather

    numbers = count()

    def run(model, items, *options, status=0, store=None):
        store = store or f"store{next(numbers)}"
        (project / "items.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items), encoding="utf-8")
        result = pairs("run", "items.jsonl", "-m", model, "--store", store, "--format", "json", *options)
        assert result.exit_code == status, result.stderr
        assert json.loads(result.stdout)["items"] == len(items)
        (found,) = gather(Project(store), Project().load("items.jsonl")).runs
        return found.answers

    return run
