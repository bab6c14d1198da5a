"""TypeSafe System One, and any server that speaks it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer
from pairspec.items.item import Option, state_text
from pairspec.runners.prompts.variants import Prompt, meaning
from pairspec.runners.providers.base import Amendment, Service, chosen, likeliest, yes_or_no


class SystemOne(Service):
    default_id = "jev-latest"
    env_prefix = "TYPESAFE"
    default_base_url = "https://api.typesafe.ai"
    path = "/v1/systemone"
    price_list = "typesafe"
    max_levels = 10
    max_input_tokens = 32_000
    max_questions = 64
    added_tokens = 260

    def body(self, prompts: Sequence[Prompt]) -> Json:
        questions = {f"q{number}": _question(prompt) for number, prompt in enumerate(prompts)}
        return {"model": self.model.id, "state": prompts[0].state, "questions": questions}

    def amendment(self, body: Json, error: str) -> Amendment | None:
        if re.search(r"string|criteri|description", error, re.IGNORECASE) and _with_text_criteria(body) != body:
            return Amendment(_with_text_criteria, "takes only text as descriptions, so examples follow the question")
        return None

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        return _answer(reply["answers"][f"q{position}"], prompt)


def _with_text_criteria(body: Json) -> Json:
    """Move worked examples into the instructions, since Ollama takes only text as criteria."""
    questions = {}
    for name, question in body["questions"].items():
        criteria = question.get("criteria") or {}
        given = criteria if isinstance(criteria, dict) else dict(enumerate(criteria))
        shown = {key: each for key, each in given.items() if isinstance(each, dict)}
        lines = [f"Example: {state_text(state)}\nAnswer: {key}" for key in shown for state in shown[key]["examples"]]
        texts = given | {key: each["what"] for key, each in shown.items()}
        changes = {
            "instructions": "\n".join([question["instructions"], *lines]),
            "criteria": texts if isinstance(criteria, dict) else list(texts.values()),
        }
        questions[name] = question | changes if shown else question
    return body | {"questions": questions}


def _criterion(option: Option, prompt: Prompt) -> Any:
    examples = prompt.examples and prompt.examples_of(option.key)
    return {"what": meaning(option), "examples": examples} if examples else meaning(option)


@lru_cache(maxsize=4096)
def _meanings(options: tuple[Option, ...]) -> dict[str, str]:
    return {option.key: meaning(option) for option in options}


def _question(prompt: Prompt) -> Json:
    question: Json = {"type": prompt.type, "instructions": prompt.instructions}
    if prompt.type == "choice":
        described = {option.key: _criterion(option, prompt) for option in prompt.options} if prompt.examples else None
        question["criteria"] = described or _meanings(prompt.options)
    elif prompt.type == "score":
        question["criteria"] = [_criterion(option, prompt) for option in prompt.options]
    elif prompt.examples or any(option.description for option in prompt.options):
        no, yes = sorted(prompt.options)
        question["criteria"] = {"true": _criterion(yes, prompt), "false": _criterion(no, prompt)}
    return question


def _answer(given: Json, prompt: Prompt) -> Answer:
    if given.get("type") == "refusal":
        return Answer("refused")
    if prompt.type == "noul":
        return yes_or_no(given["noul"])
    if prompt.type == "score":
        levels = {str(level): key for level, key in enumerate(prompt.keys)}
        return likeliest(prompt, {levels[level]: p for level, p in given["probabilities"].items()})
    # Probabilities come rounded, so `choice` settles ties.
    return chosen(prompt, given["choice"], given["probabilities"])
