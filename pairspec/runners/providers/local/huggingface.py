"""An open-weight model in this process: a causal language model, or an NLI model used zero-shot."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.items.item import Option
from pairspec.runners.prompts.chat import system_prompt
from pairspec.runners.prompts.variants import Prompt
from pairspec.runners.providers.base import InProcess

_MODEL_FILES = {".bin", ".jinja", ".json", ".model", ".safetensors", ".txt"}


class Local(InProcess):
    id_hint = "REPO_OR_FOLDER"
    # Enough to sort by length and share prefixes, and few enough that Ctrl-C is not kept waiting.
    batch_size = 16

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

    def answer(self, requests: Sequence[Json]) -> list[Json]:
        replies = self._scorer.replies([_prompt(request) for request in requests])
        return [reply | {"model": self._served} for reply in replies]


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
