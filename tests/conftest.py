import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from pairspec.cli.main import pairs as pairs_command
from tests.standin.server import StandIn

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Each test works in an empty folder, with no vendor's key or address in reach."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL")):
            monkeypatch.delenv(name)
    return tmp_path


@pytest.fixture
def pairs():
    """Runs the command line in this process; the result has exit_code, stdout and stderr."""

    def invoke(*arguments, **options):
        return CliRunner().invoke(pairs_command, list(map(str, arguments)), catch_exceptions=False, **options)

    return invoke


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data is not beside this checkout")
    return SHARED_DATA


@pytest.fixture(scope="session")
def public(shared_data):
    """The public benchmark: items/ and answers/."""
    return shared_data / "jev-vs-tev"


@pytest.fixture
def standin(monkeypatch):
    """A loopback server that every vendor's variables point at. Back-off is shortened, to keep tests quick."""
    server = StandIn()
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("pairspec.runners.calls.health.FIRST_BACKOFF", 0.002)
    yield server
    server.close()
