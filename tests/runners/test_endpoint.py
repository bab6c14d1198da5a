"""`model: http`, against the stand-in and against a real server around a scikit-learn model."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, brier_score_loss
from sklearn.pipeline import make_pipeline

from pairspec.items.item import Option
from pairspec.runners.prompts.variants import Prompt, Reading
from pairspec.runners.providers.results import read_document
from tests.runners.conftest import make_rows, write_rows
from tests.standin.server import error

SECRET = "endpoint-key-81c5e2"
ODD = ['He said "no", {{ key }} & a=b #1 100%\n\\', "123", "true", "é/../?x"]


def predictions(request):
    label, other = ("refund", "deny") if "day 30" in str(request.body) else ("deny", "refund")
    return {"predictions": [{"label": label.upper(), "scores": {label: 0.8, other: 0.2}}], "detail": "fine"}


@pytest.fixture
def service(server, monkeypatch):
    monkeypatch.setenv("ML_KEY", SECRET)
    server.endpoint = predictions

    def configure(**settings):
        usual = {
            "model": "http",
            "url": f"{server.url}/classify?v=2",
            "key_env": "ML_KEY",
            "headers": {"x-api-key": "{{ key }}"},
            "body": {"inputs": [{"text": "{{ state }}"}]},
            "answer": "predictions.0.label",
            "probs": "predictions.0.scores",
        }
        own = {name: value for name, value in (usual | settings).items() if value is not None}
        Path("pairs.yaml").write_text(json.dumps({"models": {"svc": own}}))

    configure()
    return configure


def with_states(states):
    write_rows([make_rows(1)[0] | {"id": f"i{n}", "pair_id": None, "state": state} for n, state in enumerate(states)])


def test_an_endpoint_is_asked_as_written_and_retried(server, service, scored):
    server.trouble = lambda request: {1: error(503), 3: error(429), 4: "cut", 5: error(200)}.get(request.number)
    (run,) = scored("run", "-m", "svc")["runs"]
    assert (run["accuracy"], run["ece"], run["cost_per_task_usd"]) == (1, pytest.approx(0.2), None)
    assert run["latency_p50_ms"] > 0 and len(server.requests) == 10
    request = server.requests[0]
    assert (request.path, request.query, request.headers["x-api-key"]) == ("/classify", {"v": "2"}, SECRET)
    assert "Authorization" not in request.headers


def test_it_is_asked_afresh_unless_it_has_a_version(server, service, scored):
    for settings, requests in [
        ({}, 6),
        ({}, 12),
        ({"version": "1"}, 18),
        ({"version": "1", "probs": None}, 18),
        ({"version": "1", "headers": {"x-model": "canary"}}, 24),
    ]:
        service(**settings)
        scored("run", "-m", "svc")
        assert len(server.requests) == requests
    assert server.requests[-1].headers["Authorization"] == f"Bearer {SECRET}"


def test_a_wrong_path_is_mended_offline(server, service, scored, monkeypatch):
    service(answer="label")
    assert scored("run", "-m", "svc")["runs"][0]["unusable"] == 1
    service()
    monkeypatch.delenv("ML_KEY")
    assert (scored("report")["runs"][0]["accuracy"], len(server.requests)) == (1, 6)


def test_an_earlier_version_keeps_its_own_labels(server, service, scored):
    server.endpoint = lambda request: int("day 30" in str(request.body))
    service(version="1", answer=None, probs=None, labels={0: "deny", 1: "refund"})
    scored("run", "-m", "svc")
    server.endpoint = lambda request: int("day 31" in str(request.body))
    service(version="2", answer=None, probs=None, labels={1: "deny", 0: "refund"})
    assert scored("report")["runs"][0]["accuracy"] == scored("run", "-m", "svc")["runs"][0]["accuracy"] == 1
    assert scored("report", "-m", "svc~1")["runs"][0]["accuracy"] == 1


def test_the_input_stays_text_in_a_body_and_in_a_query(server, service, scored):
    with_states(ODD)
    scored("run", "-m", "svc")
    assert sorted(request.body["inputs"][0]["text"] for request in server.requests) == sorted(ODD)
    service(url=server.url + "/classify?v=a b&q={{ state }}", body=None)
    scored("run", "-m", "svc")
    assert sorted((each.query for each in server.requests[4:]), key=lambda query: query["q"]) == [
        {"v": "a b", "q": text} for text in sorted(ODD)
    ]
    assert {request.body for request in server.requests[4:]} == {None}


def test_a_lone_expression_keeps_its_type(server, service, scored):
    with_states([{"days": 30}])
    service(body=["{{ state }}", "{{ state | string }}", "{{ days }}", "{{ days }} days", "{{ options | list }}", None])
    scored("run", "-m", "svc")
    assert server.requests[0].body == [
        {"days": 30},
        '{"days": 30}',
        30,
        "30 days",
        ["refund", "deny", "escalate", "wait"],
        None,
    ]


@pytest.mark.parametrize("headers", [{"x-api-key": "{{ key }}"}, {"Authorization": "Token written-in-77d0"}])
def test_a_key_is_neither_stored_nor_shown(server, service, pairs, headers):
    service(headers=headers)
    server.endpoint = lambda request: predictions(request) | {"echo": request.headers}
    server.trouble = lambda request: error(400, {"error": str(request.headers)}) if request.number == 3 else None
    shown = "".join(
        pairs(*line.split()).output for line in ("run -m svc --full", "show p0", "run -m svc --dry-run --full")
    )
    shown += "".join(file.read_bytes().decode("latin-1") for file in Path(".pairs").iterdir() if file.is_file())
    assert "[key]" in shown and SECRET not in shown and "written-in" not in shown


def test_no_vendors_key_reaches_it(server, service, scored):
    service(key_env=None, headers=None)
    scored("run", "-m", "svc")
    assert "Authorization" not in server.requests[0].headers


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"body": {"text": "{{ state }}", "auth": "{{ key }}"}}, "only in `headers`"),
        ({"body": {"text": "{{ state }}", "api_key": "abc"}}, "only in `headers`"),
        ({"url": "URL/x?k={{ key }}"}, "only in `headers`"),
        ({"url": "URL/x?api_key=abc"}, "only in `headers`"),
        ({"url": f"URL/x?code={SECRET}"}, "only in `headers`"),
        ({"url": "URL/{{ state }}"}, "only the query"),
        ({"url": "ml.example"}, "not a web address"),
        ({"url": None}, "needs the `url`"),
        ({"body": {"text": "{state}"}}, "the input is never used"),
        ({"headers": {"x": "{{ state }}"}}, "can use only `key`"),
        ({"headers": {"x": "a\nb"}}, "line break"),
        ({"key_env": None}, "as `key_env`"),
    ],
)
def test_settings_that_are_refused(server, service, pairs, settings, said):
    service(**json.loads(json.dumps(settings).replace("URL", server.url)))
    result = pairs("run", "-m", "svc")
    assert (result.exit_code, server.requests) == (2, [])
    assert said in " ".join(result.stderr.split()) and SECRET not in result.stderr


def test_tokens_that_it_reports_are_priced(server, service, scored):
    service(price={"input": 2})
    server.endpoint = lambda request: (
        predictions(request) | {"usage": {"prompt_tokens": 50}, "model": str(request.number)}
    )
    (run,) = scored("run", "-m", "svc", "--max-cost", 1)["runs"]
    assert run["cost_per_task_usd"] == pytest.approx(1e-4)


RECORDS = [{"label": "NEG", "score": 0.3}, {"label": "POS", "score": 0.7}]


@pytest.mark.parametrize(
    ("reply", "answer", "probs", "key", "p_good"),
    [
        ("POS", "", "", "good", None),
        ([RECORDS], "", "", "good", 0.7),
        ([RECORDS[1]], "", "", "good", 0.7),
        ({"labels": ["POS", "NEG"], "scores": [0.7, 0.3]}, "", "", "good", 0.7),
        ({"p": [0.3, 0.7]}, "", "p", "good", 0.7),
        ({"y": "NEG", "p": {"NEG": 30, "POS": 70}}, "y", "p", "bad", 0.7),
        ({"y": "NEG", "p": 0.8}, "y", "p", "bad", 0.2),
        ({"y": "NEG", "p": 0.2}, "y", "p", "bad", 0.2),
        ({"y": '{"label": "POS"}'}, "y.label", "", "good", None),
        *[
            ({"y": "POS", "p": p}, "y", "p", "good", None)
            for p in ([-1.0, 2.0], [1.5, 3.0], {"a": 0.5, "POS": 0.5}, "high")
        ],
        *[({"y": "POS"} | p, "y", "p", "good", None) for p in ({}, {"p": None})],
        ({"NEG": 0.2, "POS": 0.3, "MIXED": 0.5}, "", "", None, None),
        ({"y": "MIXED"}, "y", "", None, None),
        ({"y": "POS"}, "", "", None, None),
    ],
)
def test_shapes_of_a_reply(reply, answer, probs, key, p_good):
    reading = Reading(answer, probs, (("NEG", "bad"), ("POS", "good")))
    found = read_document(reply, Prompt("x", options=(Option("good"), Option("bad")), reading=reading))
    assert (found.key, found.probs and found.probs["good"]) == (key, pytest.approx(p_good))
    assert bool(found.detail) == (key is None or (bool(probs) and p_good is None))


def test_a_real_server_around_a_scikit_learn_model(scored):
    rows = make_rows(20, options=["refund", "deny"])
    texts, golds = [row["state"] for row in rows], [int(row["gold"] == "refund") for row in rows]
    model = make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts[:9], [*golds[:5], 1, 1, 1, 1])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            given = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["texts"]
            reply = {"classes": model.predict(given).tolist(), "proba": model.predict_proba(given).tolist()}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *arguments):
            pass

    write_rows(rows)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as real:
        threading.Thread(target=real.serve_forever, daemon=True).start()
        Path("pairs.yaml").write_text(
            f"models:\n  svc:\n    model: http\n    url: http://127.0.0.1:{real.server_port}/predict\n"
            "    concurrency: 2\n"
            '    body: {texts: ["{{ state }}"]}\n    answer: classes.0\n    probs: proba.0\n'
            "    labels: {0: deny, 1: refund}"
        )
        try:
            (run,) = scored("run", "-m", "svc")["runs"]
        finally:
            real.shutdown()
    assert 0 < run["accuracy"] == accuracy_score(golds, model.predict(texts)) < 1
    assert run["brier"] == pytest.approx(2 * brier_score_loss(golds, model.predict_proba(texts)[:, 1]))
