"""An open-weight model in this process: a causal language model, an NLI model used zero-shot, or a classifier."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.core.text import count, to_json
from pairspec.items.answers import Answer
from pairspec.items.item import Option
from pairspec.runners.prompts.chat import system_prompt
from pairspec.runners.prompts.messages import own_turns
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import InProcess
from pairspec.runners.providers.results import read_result
from pairspec.runners.providers.written import is_one_label, read_written

if TYPE_CHECKING:
    from pairspec.runners.providers.local.open_weights.scorer import Scorer

_MODEL_FILES = {".bin", ".jinja", ".json", ".model", ".safetensors", ".txt"}
_MAX_TOKENS = 256


class Local(InProcess):
    id_hint = "REPO_OR_FOLDER"
    takes_messages = reads_results = True
    _scorer: "Scorer[Any] | None" = None

    @classmethod
    def version_of(cls, model_id: str) -> str:
        folder = Path(model_id).expanduser()
        if not folder.is_dir():
            return ""
        # Hashing gigabytes would slow every run. ctime also catches a copy that keeps size and mtime.
        stats = {file.name: file.stat() for file in folder.iterdir() if file.suffix in _MODEL_FILES and file.is_file()}
        stamps = sorted((name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats.items())
        return sha256(repr(stamps).encode()).hexdigest()[:16]

    def request(self, prompt: Prompt) -> Json:
        if prompt.messages:
            return {"messages": own_turns(prompt), "max_tokens": self.model.settings.max_tokens or _MAX_TOKENS}
        # The whole prompt, since what the model is shown depends on its kind and its tokenizer.
        examples = [[_shown(example), gold] for example, gold in prompt.examples]
        return _shown(prompt) | {"system": system_prompt(prompt), "examples": examples}

    def prepare(self) -> None:
        try:
            from pairspec.runners.providers.local.open_weights.loading import load
        except ModuleNotFoundError as error:
            raise PairsError(
                f"{self.model.name} needs {error.name}, which comes with the `local` extra. "
                "In the pairspec checkout, run: pip install '.[local]'"
            ) from None
        self._scorer, revision = load(self.model.id)
        self._served = f"{self.model.id}@{(revision or self.model.version)[:7]}"

    def batch_sizes(self, prompts: Iterable[Prompt]) -> Iterable[int]:
        # A run is planned before its model is loaded, and its batches are made again afterwards.
        return self._scorer.batch_sizes(prompts) if self._scorer else super().batch_sizes(prompts)

    def answer(self, requests: Sequence[Json]) -> list[Json]:
        assert self._scorer
        scored = iter(self._scorer.replies([_prompt(request) for request in requests if "messages" not in request]))
        own = {to_json(request): request for request in requests if "messages" in request}
        written = {text: self._scorer.write(**request) for text, request in own.items()}
        replies = [written[to_json(request)] if "messages" in request else next(scored) for request in requests]
        return [reply | {"model": self._served} for reply in replies]

    def read(self, reply: Json, prompt: Prompt, position: int = 0) -> Answer:
        if "output" in reply:
            return read_result(reply["output"], prompt)
        if "text" not in reply:
            return super().read(reply, prompt)
        if reply["cut_at"] and not is_one_label(reply["text"], prompt):
            return Answer("truncated", detail=f"ran out of its {count(reply['cut_at'], 'token')}")
        return read_written(reply["text"], prompt).answer


def _shown(prompt: Prompt) -> Json:
    return {
        "state": prompt.state,
        "question": prompt.question,
        "options": dict(prompt.options),
        "type": prompt.type,
        "keys_only": prompt.keys_only,
    }


def _prompt(request: Json) -> Prompt:
    options = tuple(Option(*option) for option in request["options"].items())
    examples = [(_prompt(example), gold) for example, gold in request.get("examples", ())]
    fields: Json = request | {"options": options, "examples": examples}
    return Prompt(**fields)
