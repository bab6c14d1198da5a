"""Each vendor's request read into questions, and scripted answers written in its reply format."""

import json
import math
from dataclasses import dataclass


@dataclass
class Asked:
    state: object
    question: str
    keys: list
    """In the order shown; empty for a request for free text, which is then in `state`."""
    model: str
    type: str = "choice"


@dataclass
class Said:
    key: str | None = None
    probs: dict | None = None
    text: str | None = None
    """A chat reply word for word, in place of the key's letter."""
    input_tokens: int = 100
    output_tokens: int = 2
    model: str | None = None
    tool: dict | None = None
    """The arguments of a call to the tool `route`."""

    def weights(self, keys):
        return self.probs or {key: 0.9 if key == self.key else 0.1 / (len(keys) - 1) for key in keys}


def system_one(body, brain):
    answers = {}
    for name, question in body["questions"].items():
        kind, criteria = question["type"], question.get("criteria")
        keys = ["yes", "no"] if kind == "noul" else list(criteria)
        said = brain(Asked(body["state"], question["instructions"], keys, body["model"], kind))
        weights = {key: said.weights(keys).get(key, 0) for key in keys}
        confidence = (len(keys) * max(weights.values()) - 1) / (len(keys) - 1)
        if kind == "noul":
            answers[name] = {"type": kind, "noul": weights["yes"]}
        elif kind == "choice":
            # The real service returns these keys in any order.
            shuffled = dict(sorted(weights.items(), reverse=True))
            answers[name] = {"type": kind, "choice": said.key, "confidence": confidence, "probabilities": shuffled}
        else:
            answers[name] = {
                "type": kind,
                "score": sum(level * weights[key] for level, key in enumerate(keys)),
                "confidence": confidence,
                "legend": {str(level): key for level, key in enumerate(keys)},
                "probabilities": {str(level): weights[key] for level, key in enumerate(keys)},
            }
    model = said.model or body["model"].replace("jev-latest", "jev-1.14.0")
    usage = {"input_tokens": said.input_tokens, "output_tokens": said.output_tokens}
    return {"model": model, "answers": answers, "usage": usage}


def decisions(body, brain):
    answers = []
    for question in body["questions"]:
        kind = question["type"]
        listed = question.get("choices") or question.get("levels") or [{"value": "yes"}, {"value": "no"}]
        keys = [option.get("value") or option["label"] for option in listed]
        said = brain(Asked(body["input"], question["instructions"], keys, body["model"], kind))
        weights = said.weights(keys)
        answer = {"type": kind, "name": question["name"]}
        if kind == "predicate":
            answer["probability"] = weights["yes"]
        elif kind == "choice":
            probabilities = [{"value": key, "probability": weights[key]} for key in keys]
            answer |= {"choice": said.key, "confidence": 0.5, "probabilities": probabilities}
        else:
            probabilities = [{"value": n, "label": key, "probability": weights[key]} for n, key in enumerate(keys)]
            score = sum(level["value"] * level["probability"] for level in probabilities)
            answer |= {"score": score, "confidence": 0.5, "probabilities": probabilities}
        answers.append(answer)
    usage = {
        "input_tokens": said.input_tokens,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": 0,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": said.input_tokens,
    }
    return {"model": said.model or body["model"], "answers": answers, "usage": usage}


def _lettered(body, brain):
    """What the brain says to the last message, that as text, and each key's letter."""
    content = body["messages"][-1]["content"]
    try:
        task = json.loads(content)
        letters = {option["key"]: option["label"] for option in task["options"]}
    except (ValueError, KeyError, TypeError):
        task, letters = {"state": content, "question": ""}, {}
    said = brain(Asked(task["state"], task["question"], list(letters), body["model"]))
    return said, letters[said.key] if said.text is None else said.text, letters


def chat(body, brain):
    said, text, letters = _lettered(body, brain)
    logprobs = None
    if body.get("logprobs") and said.text is None:
        ranked = sorted(said.weights(list(letters)).items(), key=lambda entry: -entry[1])[: body["top_logprobs"]]
        top = [{"token": letters[key], "logprob": math.log(p), "bytes": None} for key, p in ranked if p > 0]
        own = next(entry for entry in top if entry["token"] == text)
        logprobs = {"content": [own | {"top_logprobs": top}], "refusal": None}
    message = {"role": "assistant", "content": text, "refusal": None}
    if said.tool:
        function = {"name": "route", "arguments": json.dumps(said.tool)}
        message["tool_calls"] = [{"id": "call_standin", "type": "function", "function": function}]
    return {
        "id": "chatcmpl-standin",
        "object": "chat.completion",
        "created": 1,
        "model": said.model or body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop", "logprobs": logprobs}],
        "usage": {
            "prompt_tokens": said.input_tokens,
            "completion_tokens": said.output_tokens,
            "total_tokens": said.input_tokens + said.output_tokens,
        },
    }


def messages(body, brain):
    said, text, _ = _lettered(body, brain)
    called = [{"type": "tool_use", "id": "toolu_standin", "name": "route", "input": said.tool}] if said.tool else []
    return {
        "id": "msg_standin",
        "type": "message",
        "role": "assistant",
        "model": said.model or body["model"],
        "content": [{"type": "thinking", "thinking": "", "signature": "s"}, {"type": "text", "text": text}, *called],
        "stop_reason": "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": said.input_tokens, "output_tokens": said.output_tokens},
    }


FORMATS = {
    "/v1/systemone": system_one,
    "/v1/decisions": decisions,
    "/v1/chat/completions": chat,
    "/v1/messages": messages,
}
