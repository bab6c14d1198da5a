import json
import sys

import pytest


@pytest.fixture(autouse=True)
def without_torch(project, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("pairspec.runners.providers.local.open_weights")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "torch", None)
    item = {"id": "1", "type": "noul", "state": "A dog.", "question": "An animal?", "gold": "yes"}
    (project / "items.jsonl").write_text(json.dumps(item))


def test_local_without_its_extra_says_how_to_install_it(pairs):
    result = pairs("run", "items.jsonl", "-m", "local:owner/model")
    assert result.exit_code == 2
    assert "needs torch" in result.stderr and "'.[local]'" in result.stderr


def test_a_dry_run_loads_no_model(pairs):
    result = pairs("run", "items.jsonl", "-m", "local:owner/model", "--dry-run")
    assert result.exit_code == 0 and "local:owner/model" in result.stdout
