"""Estimators taken as they are, and taggers."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from pairspec.api.running import dry_run, run
from tests.runners.conftest import make_rows, write_rows
from tests.standin.server import error
from tests.standin.wire import Said

ROWS = make_rows(300)
TEXTS, GOLDS = [row["state"] for row in ROWS], [row["gold"] for row in ROWS]


def test_an_estimator_is_asked_in_batches_and_a_bad_input_fails_alone(monkeypatch):
    monkeypatch.setattr("pairspec.runners.calls.health.FIRST_BACKOFF", 0.002)
    model, sizes = make_pipeline(CountVectorizer(), LogisticRegression()).fit(TEXTS, GOLDS), []
    predict = model.predict

    def counted(texts):
        sizes.append(len(texts))
        if "bad" in texts:
            raise ValueError("cannot")
        return predict(texts)

    monkeypatch.setattr(type(model), "predict", staticmethod(counted))
    report = run(ROWS, model)
    assert sorted(sizes) == [88, 256, 256]
    assert [row["key"] for row in report.rows()] == predict(TEXTS).tolist()
    found = [report.runs[0].run.answers[row["id"]].probs["refund"] for row in ROWS]
    assert found == pytest.approx(model.predict_proba(TEXTS)[:, 1])
    bad = ROWS[0] | {"id": "bad", "pair_id": None, "state": "bad"}
    assert run([*ROWS[:6], bad], model).runs[0].unusable_kinds == {"failed": 1}


def test_an_estimator_by_name_with_numbered_classes(scored):
    write_rows(ROWS[:6])
    Path("trained.py").write_text(
        "from sklearn.feature_extraction.text import CountVectorizer\nfrom sklearn.naive_bayes import MultinomialNB\n"
        "from sklearn.pipeline import make_pipeline\n"
        "model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(['day 30', 'day 31'], [1.0, 0.0])"
    )
    Path("pairs.yaml").write_text("models: {nb: {model: 'python:trained:model'}}")
    assert "Map it with `labels`" in scored("run", "-m", "nb")["notes"][0]
    Path("pairs.yaml").write_text("models: {nb: {model: 'python:trained:model', labels: {0: deny, 1: refund}}}")
    (found,) = scored("report")["runs"]
    assert (found["accuracy"], found["items_with_probabilities"]) == (1, 6)


def test_estimators_of_fields():
    pandas = pytest.importorskip("pandas")
    rows = [row | {"state": {"order": n // 2, "late": n % 2}} for n, row in enumerate(ROWS[:8])]
    states = [row["state"] for row in rows]
    models = {
        "dicts": make_pipeline(DictVectorizer(sparse=False), LinearSVC()).fit(states, GOLDS[:8]),
        "frame": LogisticRegression().fit(pandas.DataFrame(states)[["late", "order"]], GOLDS[:8]),
    }
    assert [(each.accuracy, each.items_with_probabilities) for each in run(rows, models).runs] == [(1, 0), (1, 8)]


@pytest.mark.parametrize("result", [1.0, "1.0", np.float32(1), {1.0: 0.9, 0.0: 0.1}])
def test_a_whole_number_written_as_a_float(result):
    assert (
        run([ROWS[0] | {"pair_id": None, "options": ["0", "1"], "gold": "1"}], lambda text: result).runs[0].accuracy
        == 1
    )


TAGS = ["billing", "late delivery", "urgent"]
INPUTS = ["billing and urgent", "late delivery", "hello", "urgent"]
TAGGED = [
    {
        "id": f"{n}{tag}",
        "state": text,
        "question": f"Is it {tag}?",
        "type": "noul",
        "label": tag,
        "gold": "yes" if tag in text else "no",
    }
    for n, text in enumerate(INPUTS)
    for tag in TAGS
]


def tags_of(text):
    return [tag for tag in TAGS if tag in text]


def scores_of(text):
    return {tag.upper(): 0.9 if tag in text else 0.1 for tag in TAGS}


@pytest.mark.parametrize(
    ("tagger", "brier"),
    [
        (tags_of, None),
        (lambda text: set(tags_of(text)), None),
        (lambda text: {tag: tag in text for tag in TAGS}, None),
        (scores_of, 0.01),
        (lambda text: [{"label": tag, "score": p} for tag, p in scores_of(text).items()], 0.01),
    ],
)
def test_a_tagger_is_asked_once_an_input(tagger, brier):
    asked = []
    models = {"tagger": lambda text: asked.append(text) or tagger(text)}
    assert dry_run(TAGGED, models)[0].calls == 4
    (found,) = run(TAGGED, models, repeat=2).runs
    assert (found.accuracy, found.brier, sorted(asked)) == (1, pytest.approx(brier), sorted(INPUTS * 2))


def test_a_function_that_takes_the_question_is_asked_each():
    assert run(TAGGED, lambda state, question: question[6:-1] in state).runs[0].accuracy == 1


def test_tags_that_match_nothing_are_pointed_out():
    assert "gave none of the items' tags" in run(TAGGED, lambda text: ["LABEL_1"]).notes[0]
    unnamed = [{name: value for name, value in row.items() if name != "label"} for row in TAGGED]
    assert "`label` field" in run(unnamed, tags_of).notes[0]


@pytest.mark.parametrize(
    "last", [OneVsRestClassifier(LogisticRegression(C=100)), RandomForestClassifier(9, bootstrap=False)]
)
def test_a_multi_label_estimator(last):
    Path("pairs.yaml").write_text(json.dumps({"models": {"m": {"labels": dict(enumerate(TAGS))}}}))
    model = make_pipeline(CountVectorizer(), last).fit(INPUTS, [[int(tag in text) for tag in TAGS] for text in INPUTS])
    (found,) = run(TAGGED, {"m": model}).runs
    assert (found.accuracy, found.items_with_probabilities) == (1, 12) and found.brier < 0.01


@pytest.mark.parametrize(
    ("settings", "write", "flags"),
    [
        ({"model": "http", "body": {"text": "{{ state }}"}, "answer": "tags"}, None, []),
        (
            {"model": "openai:any", "messages": "{{ state }}", "answer": "tags"},
            lambda tags: json.dumps({"tags": tags}),
            [],
        ),
        ({"model": "openai:any", "messages": "{{ state }}"}, lambda tags: ", ".join(tags) or "none", []),
        ({"model": "anthropic:any", "messages": "{{ state }}"}, json.dumps, ["--batch"]),
    ],
)
def test_a_hosted_tagger_is_paid_once_an_input(standin, scored, settings, write, flags):
    write_rows(TAGGED)
    own = {"price": {"input": 1}} | ({} if write else {"url": f"{standin.url}/tag"})
    Path("pairs.yaml").write_text(json.dumps({"models": {"m": settings | own}}))
    standin.brain = lambda asked: Said(text=write(tags_of(asked.state)))
    standin.endpoint = lambda request: {"tags": tags_of(request.body["text"]), "usage": {"input_tokens": 100}}
    report = scored("run", "-m", "m", *flags)
    assert (report["new_spend"]["calls"], report["new_spend"]["usd"]) == (4, pytest.approx(2e-4 if flags else 4e-4))
    assert report["runs"][0]["accuracy"] == scored("report")["runs"][0]["accuracy"] == 1
    assert (report["runs"][0]["latency_p50_ms"] is None) == bool(flags)


def test_a_rejected_input_is_not_sent_again_for_each_tag(standin, scored):
    write_rows(TAGGED)
    Path("pairs.yaml").write_text("models: {m: {model: 'openai:any', messages: '{{ state }}'}}")
    standin.brain = lambda asked: Said(text="It is about billing.")
    standin.trouble = lambda request: error(400) if "hello" in str(request.body) else None
    assert scored("run", "-m", "m", exit_code=3)["runs"][0]["unusable_kinds"] == {"unreadable": 9, "failed": 3}
    assert len(standin.requests) == 4


@pytest.mark.parametrize(
    ("messages", "said"), [("{{ question }} {{ state }}", "Maybe"), ("{{ state }}", "I cannot help")]
)
def test_other_words_are_not_taken_for_tags(standin, scored, messages, said):
    write_rows(TAGGED)
    Path("pairs.yaml").write_text(json.dumps({"models": {"m": {"model": "openai:any", "messages": messages}}}))
    standin.brain = lambda asked: Said(text=said)
    assert scored("run", "-m", "m")["runs"][0]["unusable"] == 1
