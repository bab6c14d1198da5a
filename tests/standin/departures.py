"""Where real servers depart from the usual request. Each is a `trouble` for the stand-in.

They follow the vendors' docs and source, and others' reports. None was compared with a live service.
"""

import json

from aiohttp import web

from tests.standin.server import error
from tests.standin.wire import Said, chat


def _invalid(message, param=None, code=None, status=400):
    return error(status, {"error": {"message": message, "type": "invalid_request_error", "param": param, "code": code}})


def _wants_logprobs(request):
    return "logprobs" in request.body or "top_logprobs" in request.body


def openai_reasoning(request):
    body = request.body
    if "max_tokens" in body:
        advice = "Use 'max_completion_tokens' instead."
        return _invalid(f"Unsupported parameter: 'max_tokens' is not supported with this model. {advice}", "max_tokens")
    if body.get("reasoning_effort") != "none" and "temperature" in body:
        return _invalid("Unsupported value: 'temperature' does not support 0 with this model.", "temperature")
    if body.get("reasoning_effort") != "none" and _wants_logprobs(request):
        return _invalid("You are not allowed to request logprobs from this model", status=403)
    if body.get("top_logprobs", 0) > 5:
        return _invalid("Invalid value for 'top_logprobs': must be less than or equal to 5.", "top_logprobs")
    return None


def openai_out_of_room(request):
    return _invalid("Could not finish the message because max_tokens was reached. Try again with higher max_tokens.")


def groq(request):
    return _invalid("`logprobs` is not supported with this model", "logprobs") if _wants_logprobs(request) else None


def gemini(request):
    message = 'Invalid JSON payload received. Unknown name "logprobs": Cannot find field.'
    body = [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}]
    return error(400, body) if _wants_logprobs(request) else None


def litellm_before_claude(request):
    message = "litellm.UnsupportedParamsError: anthropic does not support parameters: ['logprobs', 'top_logprobs']"
    return _invalid(message, code="400") if _wants_logprobs(request) else None


def firewall(request):
    page = web.Response(status=403, text="<!DOCTYPE html><title>Blocked</title>", content_type="text/html")
    return page if "rm -rf" in str(request.body) else None


def openrouter_moderation(request):
    metadata = {"reasons": ["violence"], "flagged_input": "rm -rf", "provider_name": "X", "model_slug": "x/y"}
    body = {"error": {"code": 403, "message": "Your input was not passed on", "metadata": metadata}}
    return error(403, body) if "rm -rf" in str(request.body) else None


def openrouter_budget_in_flight(request):
    body = {"error": {"code": 402, "message": "This would exceed your budget, given your requests in flight"}}
    return error(402, body, Retry_After="0.05") if request.number in (1, 4) else None


def openrouter_upstream(request):
    metadata = {"raw": "roles must alternate", "provider_name": "X"}
    return error(400, {"error": {"code": 400, "message": "Provider returned error", "metadata": metadata}})


def anthropic_workspace(request):
    message = "This key is not scoped to a workspace, so the anthropic-workspace-id header is required."
    return None if "anthropic-workspace-id" in request.headers else _invalid(message)


def anthropic_spent(request):
    return _invalid("You have reached your specified workspace API usage limits.")


def ollama_system_one(request):
    criteria = [question.get("criteria") or {} for question in request.body["questions"].values()]
    described = [text for each in criteria for text in (each.values() if isinstance(each, dict) else each)]
    is_text = all(text is None or isinstance(text, str) for text in described)
    return None if is_text else error(400, {"error": "criteria descriptions must be strings or null"})


def azure(request):
    if "api-key" not in request.headers or "api-version" not in request.query:
        return error(401)
    if "rm -rf" in str(request.body):
        return _invalid("The response was filtered due to the prompt.", "prompt", "content_filter")
    return openai_reasoning(request)


def rewriting(change, key="refund"):
    """A chat server that always answers `key`, and whose reply `change(reply, choice, request)` alters."""

    def trouble(request):
        reply = chat(request.body, lambda asked: Said(key))
        change(reply, reply["choices"][0], request)
        return web.json_response(reply)

    return trouble


def deepseek_unfinished(reason):
    return rewriting(lambda reply, choice, request: request.number > 2 or choice.update(finish_reason=reason))


def placeholder_logprobs(others):
    def change(reply, choice, request):
        (entry,) = choice["logprobs"]["content"]
        for each in (entry, *entry["top_logprobs"]):
            each["logprob"] = 0 if each["token"] == entry["token"] else others

    return rewriting(change)


def vllm_channels(before, after):
    """The log-probabilities cover thinking and markers, which the content leaves out."""

    def change(reply, choice, request):
        def entries(tokens):
            rivals = [{"token": "B", "logprob": -0.7}]
            return [{"token": token, "logprob": -0.7, "top_logprobs": rivals} for token in tokens]

        choice["logprobs"]["content"] = [*entries(before), *choice["logprobs"]["content"], *entries(after)]

    return rewriting(change)


def _cut_to_context(reply, choice, request):
    reply["usage"]["prompt_tokens"] = tokens = min(len(json.dumps(request.body["messages"])) // 4, 4096)
    reply["usage"]["total_tokens"] = tokens + 2


ollama_context = rewriting(_cut_to_context)
