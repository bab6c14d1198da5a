"""The user's own classifier, plain or async."""

import asyncio
import inspect
import pkgutil
import sys
import time
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence, Set
from copy import deepcopy
from enum import Enum
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.core.secrets import Redactor
from pairspec.core.text import to_json
from pairspec.core.version import IMPORTED_AT
from pairspec.items.answers import Answer
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import InProcess, Model
from pairspec.runners.providers.results import read_document, read_result

Classifier = Callable[..., Any]
PARAMETERS = ("state", "question", "options", "type", "examples")
_imported_at: WeakKeyDictionary[ModuleType, float] = WeakKeyDictionary()


class Function(InProcess):
    id_hint = "module:function"
    free = False
    reads_results = True

    def __init__(self, model: Model, function: Classifier | None = None) -> None:
        """Without `function`, the provider can still rebuild requests and parse stored replies for a report."""
        super().__init__(model)
        self.function = function
        self._positional, self._named = _wanted_by(function, model.name) if function else ([], [])
        # A plain function may not be safe in threads, so it runs one call at a time unless the user says otherwise.
        if inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__):
            self.concurrency = 16

    @property
    def sees_prompt(self) -> bool:
        return "question" in self._positional + self._named

    def shared_input(self, prompt: Prompt) -> Hashable:
        if not prompt.tag:
            return None
        request = self.request(prompt)
        return to_json([request[name] for name in self._positional + self._named])

    def answer(self, requests: Sequence[Json]) -> list[Json] | Awaitable[list[Json]]:
        """Call the function once. Requests are grouped only if they would all pass it the same arguments."""
        request = deepcopy(requests[0])
        assert self.function is not None
        result = self.function(*map(request.get, self._positional), **{name: request[name] for name in self._named})
        if inspect.isawaitable(result):
            return _awaited(result, len(requests))
        return [{"result": as_json(result)}] * len(requests)

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        """A pipeline's reply has `output`, an estimator's may have `scores`, and a function's has only `result`."""
        if "output" in reply:
            return read_result(reply["output"], prompt)
        if "scores" in reply:
            return read_result(reply["result"], prompt, reply["scores"])
        return read_document(reply["result"], prompt, weights=True)


async def _awaited(result: Awaitable[Any], copies: int) -> list[Json]:
    try:
        return [{"result": as_json(await result)}] * copies
    except (SystemExit, asyncio.CancelledError) as error:
        # Unless the queue cancelled the call, treat these as the function's own errors, so that they fail only the
        # item.
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise RuntimeError(repr(error)) from None


def as_json(result: Any) -> Any:
    """The result as JSON, whatever array or enum types it came in."""
    if isinstance(result, Mapping):
        return {str(as_json(key)): as_json(value) for key, value in result.items()}
    if isinstance(result, list | tuple | Set) and not isinstance(result, Enum):
        entries = list(map(as_json, result))
        return sorted(entries, key=str) if isinstance(result, Set) else entries
    if hasattr(result, "tolist"):
        return as_json(result.tolist())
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
    is_new = module not in sys.modules
    try:
        function: Classifier = pkgutil.resolve_name(f"{module}:{name}")
    except (Exception, SystemExit) as error:  # Importing runs the user's code, which may raise anything.
        raise PairsError(
            f"python:{target} cannot be loaded: {type(error).__name__}: {Redactor().exception(error)}. "
            "Check the name, and that the module imports from this folder."
        ) from None
    if is_new and module in sys.modules:
        _imported_at[sys.modules[module]] = time.time()
    if not (callable(function) or hasattr(function, "predict")):
        raise PairsError(
            f"python:{target} is not a function. Name one that takes the input and returns a key, "
            "a scikit-learn estimator or a transformers pipeline."
        )
    return function


def loaded_since(module: ModuleType | None) -> float:
    """Roughly when the module was imported, and so when it may have read its files."""
    return _imported_at.get(module, IMPORTED_AT) if module else IMPORTED_AT


def _wanted_by(function: Classifier, name: str) -> tuple[list[str], list[str]]:
    """The arguments to pass by position and by name.

    A required parameter with an unknown name is filled by position.
    """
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
