"""`openai:` against llama.cpp's server, checked by running the same weights in this process."""

import json
import socket
import subprocess
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import pytest

from benchmarks.local_models import CAUSAL
from tests.local.gguf_file import write_gguf
from tests.local.samples import CHOICES, item

pytestmark = pytest.mark.local

CONTEXT = 512
STARTUP_SECONDS = 180
# The small model keeps to a bare letter only under a grammar. The log-probabilities are from before it applies.
LETTERS_ONLY = "body: {grammar: 'root ::= [A-C]'}"


def is_ready(port):
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    weights, log = folder / "smol.gguf", folder / "log"
    write_gguf(CAUSAL, weights)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --offline --alias smol --ctx-size {CONTEXT} --parallel 1 --threads 1"
    command = ["llama-server", "--model", weights, "--api-key", "right-key", "--log-file", log, *options.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + STARTUP_SECONDS
            while not is_ready(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()
            weights.unlink()


@pytest.fixture
def served(server, project, monkeypatch):
    """Names the server's model `smol` in pairs.yaml, with further settings."""

    def configure(settings, key="right-key"):
        monkeypatch.setenv("SMOL_KEY", key)
        entry = f"model: 'openai:smol', base_url: '{server}', key_env: SMOL_KEY, {settings}"
        (project / "pairs.yaml").write_text(f"models:\n  smol: {{{entry}}}\n")
        return "smol"

    return configure


def test_the_server_gives_the_probabilities_that_the_weights_give_here(answers, served):
    there, here = answers(served(LETTERS_ONLY), CHOICES[:4]), answers(f"local:{CAUSAL}", CHOICES[:4])
    assert len({answer.key for answer in here.values()}) > 1
    for name, expected in here.items():
        assert (there[name].key, there[name].served) == (expected.key, "smol")
        assert there[name].probs == pytest.approx(expected.probs, abs=0.01)
        assert there[name].mass == pytest.approx(expected.mass, abs=0.01)
        assert there[name].input_tokens > 100 and there[name].cost_usd is None


def test_a_reply_that_runs_out_of_tokens_is_truncated(answers, served):
    assert {answer.status for answer in answers(served("max_tokens: 2"), CHOICES[:2]).values()} == {"truncated"}


def test_an_item_past_the_context_fails_alone(answers, served):
    found = answers(served(LETTERS_ONLY), [item("big", "word " * CONTEXT), *CHOICES[:2]], status=3)
    assert [found[name].status for name in ("big", "1a", "1b")] == ["failed", "answered", "answered"]
    assert "context" in found["big"].detail


def test_a_wrong_key_stops_the_run(answers, served, pairs):
    answers("first", CHOICES)
    result = pairs("run", "items.jsonl", "-m", served(LETTERS_ONLY, key="wrong-key"))
    assert result.exit_code == 3 and "SMOL_KEY" in result.output and "wrong-key" not in result.output


OWN_PROMPT = """\
messages: [{role: system, content: "Name the topic."}, {role: user, content: "Ticket: {{ state }}"}],
  labels: {PAYMENT: billing, SHIPPING: delivery, ACCOUNT: login}, max_tokens: 30"""
AS_JSON = r"""answer: topic,
  body: {grammar: 'root ::= "{\"topic\": \"" ("PAYMENT" | "SHIPPING" | "ACCOUNT") "\"}"'}"""


def test_a_users_own_messages_and_a_json_reply(answers, served, server):
    found = answers(served(f"{OWN_PROMPT}, {AS_JSON}".replace("\n", "")), CHOICES[:2])
    grammar = r'root ::= "{\"topic\": \"" ("PAYMENT" | "SHIPPING" | "ACCOUNT") "\"}"'
    for each in CHOICES[:2]:
        said = json.loads(asked_directly(server, each["state"], grammar=grammar))["topic"]
        assert found[each["id"]].key == {"PAYMENT": "billing", "SHIPPING": "delivery", "ACCOUNT": "login"}[said]
        assert found[each["id"]].probs or found[each["id"]].detail


def test_local_writes_what_the_server_writes(answers, pairs, server, project):
    settings = OWN_PROMPT.replace("\n", "").replace("30", "6")
    (project / "pairs.yaml").write_text(f"models:\n  here: {{model: 'local:{CAUSAL}', {settings}}}\n")
    answers("here", CHOICES[:2], store="kept")
    shown = json.loads(pairs("show", "1a", "items.jsonl", "--store", "kept", "--format", "json").stdout)
    assert json.loads(shown["answers"][0]["reply"])["text"] == asked_directly(server, CHOICES[0]["state"], max_tokens=6)


def asked_directly(server, state, **fields):
    messages = [{"role": "system", "content": "Name the topic."}, {"role": "user", "content": f"Ticket: {state}"}]
    body = json.dumps({"messages": messages, "temperature": 0, **fields})
    with closing(HTTPConnection(server.split("/")[2], timeout=60)) as connection:
        connection.request("POST", "/v1/chat/completions", body, {"Authorization": "Bearer right-key"})
        return json.load(connection.getresponse())["choices"][0]["message"]["content"]
