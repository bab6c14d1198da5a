"""TypeSafe System One, and any server that speaks it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pairspec.items.answers import Answer
from pairspec.items.item import Option
from pairspec.runners.adapter import Json, Service, chosen, likeliest, yes_or_no
from pairspec.runners.prompts import Task, meaning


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

    def body(self, tasks: Sequence[Task]) -> Json:
        questions = {f"q{number}": _question(task) for number, task in enumerate(tasks)}
        return {"model": self.model.id, "state": tasks[0].state, "questions": questions}

    def read(self, reply: Json, tasks: Sequence[Task]) -> list[Answer]:
        return [_answer(reply["answers"][f"q{number}"], task) for number, task in enumerate(tasks)]


def _criterion(option: Option, task: Task) -> Any:
    examples = task.examples and task.examples_of(option.key)
    return {"what": meaning(option), "examples": examples} if examples else meaning(option)


@lru_cache(maxsize=4096)
def _meanings(options: tuple[Option, ...]) -> dict[str, str]:
    return {option.key: meaning(option) for option in options}


def _question(task: Task) -> Json:
    question: Json = {"type": task.type, "instructions": task.instructions}
    if task.type == "choice":
        described = {option.key: _criterion(option, task) for option in task.options} if task.examples else None
        question["criteria"] = described or _meanings(task.options)
    elif task.type == "score":
        question["criteria"] = [_criterion(option, task) for option in task.options]
    elif task.examples or any(option.description for option in task.options):
        no, yes = sorted(task.options)
        question["criteria"] = {"true": _criterion(yes, task), "false": _criterion(no, task)}
    return question


def _answer(given: Json, task: Task) -> Answer:
    if given.get("type") == "refusal":
        return Answer("refused")
    if task.type == "noul":
        return yes_or_no(given["noul"])
    if task.type == "score":
        levels = {str(level): key for level, key in enumerate(task.keys)}
        return likeliest(task, {levels[level]: p for level, p in given["probabilities"].items()})
    # Probabilities come rounded, so `choice` settles ties.
    return chosen(task, given["choice"], given["probabilities"])


ADAPTER = SystemOne
