"""OpenAI Decisions."""

from collections.abc import Sequence

from pairspec.core.jsonfile import Json
from pairspec.items.answers import Answer
from pairspec.items.item import state_text
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import Service, Usage, chosen, likeliest, yes_or_no


class Decisions(Service):
    default_id = "gpt-6-luna"
    env_prefix = "OPENAI"
    default_base_url = "https://api.openai.com/v1"
    path = "/decisions"
    price_list = "openai-decisions"
    timeout = 30
    max_levels = 10
    max_questions = 400

    def body(self, prompts: Sequence[Prompt]) -> Json:
        questions = [{"name": f"q{number}"} | _question(prompt) for number, prompt in enumerate(prompts)]
        return {"model": self.model.id, "input": state_text(prompts[0].state), "questions": questions}

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        return _answer(reply["answers"][position], prompt)

    def usage(self, reply: Json) -> Usage:
        cache = reply["usage"].get("input_tokens_details") or {}
        read, written = cache.get("cached_tokens") or 0, cache.get("cache_write_tokens") or 0
        return super().usage(reply)._replace(cache_read=read, cache_write=written)


def _question(prompt: Prompt) -> Json:
    lines = [prompt.instructions]
    if prompt.type == "noul":
        lines += [f"{key}: {text}" for key, text in sorted(prompt.options, reverse=True) if text]
    lines += [f"Example: {state_text(example.state)}\nAnswer: {gold}" for example, gold in prompt.examples]
    instructions = "\n".join(lines)
    if prompt.type == "noul":
        return {"type": "predicate", "instructions": instructions}
    field, name = ("levels", "label") if prompt.type == "score" else ("choices", "value")
    options = [{name: key} | ({"description": text} if text else {}) for key, text in prompt.options]
    return {"type": prompt.type, "instructions": instructions, field: options}


def _answer(given: Json, prompt: Prompt) -> Answer:
    if given["type"] == "refusal":
        return Answer("refused")
    if prompt.type == "noul":
        return yes_or_no(given["probability"])
    if prompt.type == "score":
        return likeliest(prompt, {level["label"]: level["probability"] for level in given["probabilities"]})
    return chosen(prompt, given["choice"], {each["value"]: each["probability"] for each in given["probabilities"]})
