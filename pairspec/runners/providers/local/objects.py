"""Providers for a scikit-learn estimator or a transformers pipeline, which are called in batches."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from copy import deepcopy
from importlib import import_module
from typing import Any

from pairspec.core.jsonfile import Json
from pairspec.core.text import to_json
from pairspec.items.item import Option, state_text
from pairspec.runners.prompts.variants import Prompt, meaning
from pairspec.runners.providers.base import Model
from pairspec.runners.providers.local.python import Function, as_json
from pairspec.runners.providers.local.texts import classifier_texts


class ObjectProvider(Function):
    """A classifier that is an object from a library, not a plain function."""

    def __init__(self, model: Model, classifier: Any) -> None:
        super().__init__(model)
        self.classifier = classifier


class Batched(ObjectProvider):
    """A classifier that sees only the input, so that all questions on one input share its result."""

    batch_size = 256

    def shared_input(self, prompt: Prompt) -> Hashable:
        return to_json(prompt.state) if prompt.tag else None

    def answer(self, requests: Sequence[Json]) -> list[Json]:
        texts = [to_json(request["state"]) for request in requests]
        states = {text: request["state"] for text, request in zip(texts, requests, strict=True)}
        replies = dict(zip(states, self.replies(deepcopy(list(states.values()))), strict=True))
        return [replies[text] for text in texts]

    @abstractmethod
    def replies(self, states: list[Any]) -> list[Json]: ...


class Estimator(Batched):
    def replies(self, states: list[Any]) -> list[Json]:
        estimator, inputs = self.classifier, states
        if hasattr(estimator, "feature_names_in_") and isinstance(states[0], dict):  # It was fitted on a data frame.
            pandas = import_module("pandas")
            inputs = pandas.DataFrame(states)[list(estimator.feature_names_in_)]
        elif hasattr(getattr(estimator, "steps", [[None]])[0][-1], "build_analyzer"):  # A text vectorizer comes first.
            inputs = list(map(state_text, states))
        # The label comes from `predict`, not from the probabilities, since it may apply its own threshold.
        predicted = estimator.predict(inputs)
        results = as_json(predicted.toarray() if hasattr(predicted, "toarray") else predicted)
        if is_tagger := isinstance(results[0], list) and set(results[0]) <= {0, 1} and len(results[0]) > 1:
            results = [[column for column, applies in enumerate(row) if applies] for row in results]
        if not (hasattr(estimator, "predict_proba") and hasattr(estimator, "classes_")):
            return [{"result": result} for result in results]
        rows = estimator.predict_proba(inputs)
        if is_tagger and isinstance(rows, list):  # An array for each tag, with a column for each of its classes.
            columns = [each[:, own == 1].sum(axis=1) for each, own in zip(rows, estimator.classes_, strict=True)]
            rows = zip(*columns, strict=True)
        return [
            {
                "result": result,
                "scores": as_json(dict(enumerate(row) if is_tagger else zip(estimator.classes_, row, strict=True))),
            }
            for result, row in zip(results, rows, strict=True)
        ]


class TextPipeline(Batched):
    batch_size = 64

    def replies(self, states: list[Any]) -> list[Json]:
        inputs = [_as_input(state) for state in states]
        order = sorted(range(len(inputs)), key=lambda at: len(str(inputs[at])))
        results = self.classifier([inputs[at] for at in order], top_k=None, batch_size=_pass_size(self.classifier))
        by_place = dict(zip(order, results, strict=True))
        return [{"output": as_json(by_place[at])} for at in range(len(inputs))]


class ZeroShotPipeline(ObjectProvider):
    batch_size = 16

    def answer(self, requests: Sequence[Json]) -> list[Json]:
        alike: dict[tuple[Option, ...], list[int]] = {}
        for at, request in enumerate(requests):
            alike.setdefault(tuple(Option(*option) for option in request["options"].items()), []).append(at)
        replies = {}
        for options, places in alike.items():
            keys = {meaning(Option(option.key)): option.key for option in options}
            texts = [state_text(requests[at]["state"]) for at in places]
            results = self.classifier(texts, candidate_labels=list(keys), batch_size=_pass_size(self.classifier))
            for at, result in zip(places, results, strict=True):
                replies[at] = {"output": dict(zip(map(keys.get, result["labels"]), result["scores"], strict=True))}
        return [replies[at] for at in range(len(requests))]


def _as_input(state: Any) -> Any:
    text, *second = classifier_texts(state)
    return {"text": text, "text_pair": second[0]} if second else text


def _pass_size(pipeline: Any) -> int:
    """A model that cannot pad takes one text at a time."""
    return 1 if None in (pipeline.tokenizer.pad_token_id, pipeline.model.config.pad_token_id) else 16


_PIPELINES = {"TextClassificationPipeline": TextPipeline, "ZeroShotClassificationPipeline": ZeroShotPipeline}


def provider_for(model: Model, classifier: Any) -> Function:
    """The provider for a classifier. Pipelines are recognised by class name, to avoid importing transformers."""
    kind = type(classifier)
    if kind.__module__.startswith("transformers.") and kind.__name__ in _PIPELINES:
        provider: Function = _PIPELINES[kind.__name__](model, classifier)
        return provider
    return Function(model, classifier) if callable(classifier) else Estimator(model, classifier)
