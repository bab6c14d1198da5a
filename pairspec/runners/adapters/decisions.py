"""OpenAI Decisions."""

from collections.abc import Sequence

from pairspec.items.answers import Answer
from pairspec.items.item import state_text
from pairspec.runners.adapter import Json, Service, Usage, chosen, likeliest, yes_or_no
from pairspec.runners.prompts import Task


class Decisions(Service):
    default_id = "gpt-6-luna"
    env_prefix = "OPENAI"
    default_base_url = "https://api.openai.com/v1"
    path = "/decisions"
    price_list = "openai-decisions"
    timeout = 30
    max_levels = 10
    max_questions = 400

    def body(self, tasks: Sequence[Task]) -> Json:
        questions = [{"name": f"q{number}"} | _question(task) for number, task in enumerate(tasks)]
        return {"model": self.model.id, "input": state_text(tasks[0].state), "questions": questions}

    def read(self, reply: Json, tasks: Sequence[Task]) -> list[Answer]:
        return [_answer(given, task) for given, task in zip(reply["answers"], tasks, strict=True)]

    def usage(self, reply: Json) -> Usage:
        cache = reply["usage"].get("input_tokens_details") or {}
        read, written = cache.get("cached_tokens") or 0, cache.get("cache_write_tokens") or 0
        return super().usage(reply)._replace(cache_read=read, cache_write=written)


def _question(task: Task) -> Json:
    lines = [task.instructions]
    if task.type == "noul":
        lines += [f"{key}: {text}" for key, text in sorted(task.options, reverse=True) if text]
    lines += [f"Example: {state_text(example.state)}\nAnswer: {gold}" for example, gold in task.examples]
    instructions = "\n".join(lines)
    if task.type == "noul":
        return {"type": "predicate", "instructions": instructions}
    field, name = ("levels", "label") if task.type == "score" else ("choices", "value")
    options = [{name: key} | ({"description": text} if text else {}) for key, text in task.options]
    return {"type": task.type, "instructions": instructions, field: options}


def _answer(given: Json, task: Task) -> Answer:
    if given["type"] == "refusal":
        return Answer("refused")
    if task.type == "noul":
        return yes_or_no(given["probability"])
    if task.type == "score":
        return likeliest(task, {level["label"]: level["probability"] for level in given["probabilities"]})
    return chosen(task, given["choice"], {each["value"]: each["probability"] for each in given["probabilities"]})


ADAPTER = Decisions
