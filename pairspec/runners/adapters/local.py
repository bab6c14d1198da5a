"""An open-weight model in this process: a causal language model, or an NLI model used zero-shot."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from pairspec.items.errors import PairsError
from pairspec.items.item import Option
from pairspec.runners.adapter import InProcess, Json
from pairspec.runners.lettered import system_prompt
from pairspec.runners.prompts import Task

_MODEL_FILES = {".bin", ".jinja", ".json", ".model", ".safetensors", ".txt"}


class Local(InProcess):
    id_hint = "REPO_OR_FOLDER"
    # Enough to sort by length and share prefixes, and few enough that Ctrl-C is not kept waiting.
    batch_size = 16

    @classmethod
    def fingerprint(cls, model_id: str) -> str:
        folder = Path(model_id).expanduser()
        if not folder.is_dir():
            return ""
        # Hashing gigabytes would slow every run. ctime also catches a copy that keeps size and mtime.
        stats = {file.name: file.stat() for file in folder.iterdir() if file.suffix in _MODEL_FILES and file.is_file()}
        stamps = sorted((name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats.items())
        return sha256(repr(stamps).encode()).hexdigest()[:16]

    def request(self, task: Task) -> Json:
        # The whole task, since what the model is shown depends on its kind and its tokenizer.
        examples = [[_shown(example), gold] for example, gold in task.examples]
        return _shown(task) | {"system": system_prompt(task), "examples": examples}

    def prepare(self) -> None:
        try:
            from pairspec.runners.open_weights.loading import load
        except ModuleNotFoundError as error:
            raise PairsError(
                f"{self.model.name} needs {error.name}, which comes with the `local` extra. "
                "In the pairspec checkout, run: pip install '.[local]'"
            ) from None
        self._scorer, revision = load(self.model.id)
        self._served = f"{self.model.id}@{(revision or self.model.fingerprint)[:7]}"

    def answer(self, requests: Sequence[Json]) -> list[Json]:
        replies = self._scorer.replies([_task(request) for request in requests])
        return [reply | {"model": self._served} for reply in replies]


def _shown(task: Task) -> Json:
    return {
        "state": task.state,
        "question": task.question,
        "options": dict(task.options),
        "type": task.type,
        "keys_only": task.keys_only,
    }


def _task(request: Json) -> Task:
    options = tuple(Option(*option) for option in request["options"].items())
    examples = [(_task(example), gold) for example, gold in request.get("examples", ())]
    fields: Json = request | {"options": options, "examples": examples}
    return Task(**fields)


ADAPTER = Local
