"""Keys go only where the user sent them, and appear nowhere."""

import ssl
from pathlib import Path

import pytest
import trustme

from tests.standin.server import KEY, StandIn, error
from tests.standin.wire import Said


def test_missing_keys_are_all_named_before_any_call(server, pairs, monkeypatch):
    monkeypatch.delenv("TOGETHER_API_KEY")
    monkeypatch.setenv("ANTHROPIC_API_KEY", " ")
    result = pairs("run", "-m", "jev", "-m", "tev", "-m", "anthropic:any")
    assert (result.exit_code, server.requests) == (2, [])
    assert "Set TOGETHER_API_KEY" in result.stderr and "Set ANTHROPIC_API_KEY" in result.stderr


def test_a_key_is_trimmed_and_a_broken_one_refused(server, pairs, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "fake-key\n123")
    result = pairs("run", "-m", "jev")
    assert (result.exit_code, server.requests) == (2, []) and "fake-key" not in result.output
    monkeypatch.setenv("TYPESAFE_API_KEY", "fake-key-123\n")
    pairs("run", "-m", "jev")
    assert server.requests[0].headers["Authorization"] == "Bearer fake-key-123"


@pytest.mark.parametrize("status", [200, 400, 401, 500, None])
def test_a_key_that_the_server_echoes_appears_nowhere(server, pairs, status):
    echo = f"{'x' * 280} {KEY} was sent"
    server.trouble = lambda request: status and error(status, {"error": {"message": echo}})
    server.brain = lambda asked: Said(text=echo, model=KEY)
    outputs = [pairs("run", "-m", "tev", "--format", form, "--full").output for form in ("text", "json", "md", "html")]
    files = [file.read_bytes().decode("latin-1") for file in Path().rglob("*") if file.is_file()]
    assert server.requests and not any(KEY[:12] in text for text in outputs + files)


def test_a_long_key_is_blanked_before_a_message_is_shortened(server, pairs, monkeypatch):
    key = "sk-" + "0123456789" * 40
    monkeypatch.setenv("TYPESAFE_API_KEY", key)
    server.brain = lambda asked: Said(key, {"deny": 1})
    assert "'[key]' is not one of" in (output := pairs("run", "-m", "jev").output) and "0123456789" not in output


@pytest.mark.parametrize(("tie", "sent"), [("", None), (", key_env: OPENAI_API_KEY", f"Bearer {KEY}")])
def test_another_server_gets_a_key_only_if_tied_to_it(server, pairs, tie, sent):
    Path("pairs.yaml").write_text(f"models:\n  mine: {{model: 'openai:x', base_url: '{server.url}/v1'{tie}}}")
    assert pairs("run", "-m", "mine").exit_code == 0
    assert {request.headers.get("Authorization") for request in server.requests} == {sent}


def test_dotenv_gives_keys_but_cannot_redirect_the_environments(server, pairs, monkeypatch):
    monkeypatch.delenv("TYPESAFE_BASE_URL")
    Path(".env").write_text(f"TYPESAFE_BASE_URL={server.url}/v1/\r\n", encoding="utf-8-sig")
    result = pairs("run", "-m", "jev")
    assert (result.exit_code, server.requests) == (2, []) and "set both in the same place" in result.stderr

    monkeypatch.delenv("TYPESAFE_API_KEY")
    Path(".env").write_text(f"TYPESAFE_BASE_URL={server.url}/v1/\r\nexport TYPESAFE_API_KEY='from-the-file'\r\n")
    assert pairs("run", "-m", "jev").exit_code == 0
    assert server.requests[0].headers["Authorization"] == "Bearer from-the-file"


@pytest.mark.parametrize(
    "settings", ["base_url: 'http://me:hunter2@127.0.0.1'", "key_env: sk-hunter2", "api_key: hunter2", "base_url: x"]
)
def test_a_secret_typed_into_settings_is_refused_and_not_repeated(server, pairs, settings):
    Path("pairs.yaml").write_text(f"models:\n  jev: {{{settings}}}")
    result = pairs("run", "-m", "jev")
    assert result.exit_code == 2 and "pairs.yaml" in result.stderr and "hunter2" not in result.output


def test_settings_cannot_turn_a_default_model_into_code(server, pairs):
    Path("pairs.yaml").write_text("models:\n  keyword: {model: 'python:os:getcwd'}")
    assert "Rename the entry" in pairs("run", "-m", "keyword").stderr


def test_proxy_variables(server, pairs, monkeypatch):
    target = StandIn()
    try:
        monkeypatch.setenv("TYPESAFE_BASE_URL", target.url)
        monkeypatch.setenv("http_proxy", server.url.replace("//", "//me:secret@"))
        monkeypatch.setenv("no_proxy", "")
        assert pairs("run", "-m", "jev").exit_code == 0
        assert (len(server.requests), len(target.requests)) == (6, 0)
        assert server.requests[0].headers["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        pairs("run", "-m", "jev", "--refresh")
        assert (len(server.requests), len(target.requests)) == (6, 6)
    finally:
        target.close()


def test_a_certificate_bundle_of_ones_own(server, pairs, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    secure = StandIn(context)
    try:
        monkeypatch.setenv("TYPESAFE_BASE_URL", secure.url)
        result = pairs("run", "-m", "jev")
        assert (result.exit_code, secure.requests) == (3, []) and "SSL_CERT_FILE" in result.stderr
        authority.cert_pem.write_to_path("authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", "authority.pem")
        assert pairs("run", "-m", "jev").exit_code == 0
    finally:
        secure.close()
