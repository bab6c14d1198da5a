"""The user's own classifier, plain or async."""

import asyncio
import inspect
import json
import pkgutil
import secrets
import sys
from collections.abc import Awaitable, Callable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.core.secrets import Redactor
from pairspec.items.answers import Answer
from pairspec.items.keys import match_key
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import UNDECLARED, InProcess, MalformedReply, Model, chosen, likeliest, yes_or_no

Classifier = Callable[..., Any]
PARAMETERS = ("state", "question", "options", "type", "examples")


class Function(InProcess):
    id_hint = "module:function"
    free = False

    def __init__(self, model: Model, function: Classifier | None = None) -> None:
        """Without the function, it can build requests and read stored replies, but not answer."""
        super().__init__(model)
        self.function = function
        self._positional, self._named = _wanted_by(function, model.name) if function else ([], [])
        # A plain function may not be safe in threads, so it runs one call at a time unless the user says otherwise.
        if inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__):
            self.concurrency = 16

    @classmethod
    def version_of(cls, model_id: str) -> str:
        """Nothing can tell whether a program still answers as it did, so its answers hold for one command."""
        return UNDECLARED + secrets.token_hex(8)

    @property
    def sees_prompt(self) -> bool:
        return "question" in self._positional + self._named

    def answer(self, requests: Sequence[Json]) -> list[Json] | Awaitable[list[Json]]:
        (request,) = deepcopy(requests)
        assert self.function is not None
        result = self.function(*map(request.get, self._positional), **{name: request[name] for name in self._named})
        return _awaited(result) if inspect.isawaitable(result) else [{"result": _plain(result)}]

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        result = reply["result"]
        try:
            if prompt.type == "noul" and isinstance(result, float):
                return yes_or_no(result)
            if isinstance(result, dict):
                weights = {_key(label, prompt): weight for label, weight in result.items()}
                if len(weights) == 1:
                    return _lone_probability(prompt, *weights.popitem())
                answer = likeliest(prompt, weights)
                return yes_or_no(answer.probs.get("yes", 0)) if prompt.type == "noul" and answer.probs else answer
        except (MalformedReply, TypeError):
            return Answer("unreadable", detail=f"{result!r} gives no probabilities of the options")
        return chosen(prompt, None if result is None else _key(result, prompt))


def _lone_probability(prompt: Prompt, key: str, probability: float) -> Answer:
    if prompt.type == "noul" and key in prompt.keys:
        return yes_or_no(probability if key == "yes" else 1 - probability)
    # It says nothing of the others, and rescaled alone it would always be 1.
    return chosen(prompt, key) if probability > 0 else Answer("unreadable", detail=f"only {key}, at {probability}")


def _key(label: Any, prompt: Prompt) -> str:
    text = label if isinstance(label, str) else json.dumps(label)
    return match_key(text, prompt.options, prompt.type) or text


async def _awaited(result: Awaitable[Any]) -> list[Json]:
    try:
        return [{"result": _plain(await result)}]
    except (SystemExit, asyncio.CancelledError) as error:
        # Unless it is we who cancel, neither may end the run or pass for a call never made.
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise RuntimeError(repr(error)) from None


def _plain(result: Any) -> Any:
    """The result as JSON, whatever array or enum types it came in."""
    if isinstance(result, Mapping):
        return {str(_plain(key)): _plain(value) for key, value in result.items()}
    if hasattr(result, "tolist"):
        return _plain(result.tolist())
    result = getattr(result, "value", result)
    is_json = result is None or isinstance(result, float) or (isinstance(result, int) and abs(result) < 2**53)
    return result if is_json else str(result).encode(errors="replace").decode()


def find_function(target: str) -> Classifier:
    module, _, name = target.rpartition(":")
    if not module:
        raise PairsError(f"'python:{target}' names no function. Write python:module:function.")
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).resolve().parent, Path(module).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        function: Classifier = pkgutil.resolve_name(f"{module}:{name}")
    except (Exception, SystemExit) as error:  # Importing runs the user's code, which may raise anything.
        raise PairsError(
            f"python:{target} cannot be loaded: {type(error).__name__}: {Redactor().exception(error)}. "
            "Check the name, and that the module imports from this folder."
        ) from None
    if not callable(function):
        raise PairsError(f"python:{target} is not a function. Name one that takes the input and returns a key.")
    return function


def _wanted_by(function: Classifier, name: str) -> tuple[list[str], list[str]]:
    """What to pass by position and what by name. A required parameter of another name takes its place's value."""
    positional, named = [], []
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # Some built-in callables have no signature.
        return ["state"], []
    for place, parameter in enumerate(parameters):
        by_position = parameter.kind is parameter.POSITIONAL_ONLY or parameter.name not in PARAMETERS
        if not by_position:
            named.append(parameter.name)
        elif place == 0 and parameter.kind is not parameter.VAR_KEYWORD:
            positional.append("state")
        elif parameter.default is parameter.empty and "VAR" not in parameter.kind.name:
            if named or place > 2 or parameter.kind is parameter.KEYWORD_ONLY:
                raise PairsError(
                    f"{name} needs '{parameter.name}', which pairs cannot give. "
                    f"Its parameters may be any of: {', '.join(PARAMETERS)}."
                )
            positional.append(PARAMETERS[place])
    return positional, named
