"""The embedded default: the option whose description lies nearest the input."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from pairspec.core.errors import PairsError
from pairspec.core.jsonfile import Json
from pairspec.core.text import shorten
from pairspec.items.item import state_text
from pairspec.runners.prompts.variants import Prompt, meaning
from pairspec.runners.providers.base import InProcess

WINDOW = 254
# The factor on cosine similarities before the softmax, as in the model's training.
SHARPNESS = 20


class Embed(InProcess):
    default_id = "Xenova/all-MiniLM-L6-v2"
    batch_size = 16

    @property
    def sees_prompt(self) -> bool:
        return False

    def request(self, prompt: Prompt) -> Json:
        options = {
            option.key: [meaning(option), *map(state_text, prompt.examples_of(option.key))] for option in prompt.options
        }
        return {"text": state_text(prompt.state), "options": options}

    def prepare(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        weights = self._fetch("onnx/model_quantized.onnx")
        self._tokenizer = Tokenizer.from_file(str(self._fetch("tokenizer.json")))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._network = onnxruntime.InferenceSession(str(weights), providers=["CPUExecutionProvider"])
        self._served = f"{self.model.id}@{weights.parents[1].name[:7]}"
        self._option_vector = lru_cache(maxsize=4096)(self._vector)

    def _fetch(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(self.model.id, file)
            return Path(cached if isinstance(cached, str) else hf_hub_download(self.model.id, file))
        except Exception as error:  # The hub's client passes on errors of several libraries.
            raise PairsError(
                f"embed could not fetch {self.model.id} from Hugging Face: {shorten(str(error), 160)}\n"
                "Try again when online, or use a model that needs no download: -m keyword, -m first or -m random."
            ) from None

    def answer(self, requests: Sequence[Json]) -> list[Json]:
        import numpy as np

        replies = []
        for request in requests:
            text = self._vector(request["text"])
            cosines = [max(text @ self._option_vector(each) for each in texts) for texts in request["options"].values()]
            weights = dict(zip(request["options"], np.exp(SHARPNESS * (np.array(cosines) - 1)).tolist(), strict=True))
            replies.append({"key": max(weights, key=weights.__getitem__), "probs": weights, "model": self._served})
        return replies

    def _vector(self, text: str) -> Any:
        # Texts are not batched: with dynamic quantisation, the other texts in a batch would change the result. A long
        # text is embedded in windows, so that none of it is cut off.
        import numpy as np

        first, *tokens, last = self._tokenizer.encode(text).ids
        total: Any = 0
        for start in range(0, max(len(tokens), 1), WINDOW):
            ids = np.array([[first, *tokens[start : start + WINDOW], last]], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            total = total + self._network.run(None, inputs)[0][0].sum(axis=0, dtype=np.float64)
        return total / np.linalg.norm(total)
