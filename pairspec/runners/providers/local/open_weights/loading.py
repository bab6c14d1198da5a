"""From a repository or a folder to a model that is ready to answer. Code that comes with a model is never run."""

import inspect
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from pairspec.core.errors import PairsError
from pairspec.core.text import shorten
from pairspec.runners.providers.local.open_weights.causal import Causal
from pairspec.runners.providers.local.open_weights.classifier import Classifier
from pairspec.runners.providers.local.open_weights.nli import ZeroShot, label_number
from pairspec.runners.providers.local.open_weights.scorer import Scorer

_CAUSAL = ("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")
_OTHER_WAYS = "Wrap it in a function for -m python:module:function, or serve it for -m openai:MODEL."


def load(model_id: str) -> tuple[Scorer[Any], str | None]:
    """The model, and its commit if it comes from the hub."""
    folder = Path(model_id).expanduser()
    if folder.is_dir() or folder.is_absolute() or model_id.startswith("."):
        if not (folder / "config.json").is_file():
            raise PairsError(f"There is no {folder / 'config.json'}. Name a folder that save_pretrained wrote.")
        source, revision = str(folder), None
    else:
        source, revision = model_id, _revision(model_id)
    try:
        return _scorer(source, revision), revision
    except PairsError:
        raise
    except Exception as error:  # These come from many libraries, and have no common base class.
        if "trust_remote_code" in str(error):
            raise PairsError(f"{model_id} needs code of its own, which pairs never runs. {_OTHER_WAYS}") from None
        raise PairsError(
            f"{model_id} cannot be loaded: {shorten(str(error), 300)}\n"
            "Check that its files are whole, that it fits in memory, and that transformers is recent enough for it."
        ) from None


def _revision(repository: str) -> str:
    """The commit that is cached, so that an upload does not change the weights between runs; else the newest."""
    try:
        cached = try_to_load_from_cache(repository, "config.json")
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, "config.json")).parent.name
    except Exception as error:  # The hub's client also lets its HTTP library's errors through.
        raise PairsError(
            f"'{repository}' is not a folder here, and could not be fetched from Hugging Face: "
            f"{shorten(str(error), 160)}\n"
            "Check the name (OWNER/MODEL) and the connection. For a private or gated model, set HF_TOKEN."
        ) from None


def _scorer(source: str, revision: str | None) -> Scorer[Any]:
    origin = {"revision": revision, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(source, **origin)
    architecture = (config.architectures or [config.model_type])[0]
    classifies = architecture.endswith("ForSequenceClassification")
    is_tagger = config.problem_type == "multi_label_classification"
    if classifies and not is_tagger and (config.num_labels < 2 or config.problem_type == "regression"):
        raise PairsError(f"{source} gives a number, not a label. {_OTHER_WAYS}")
    if not classifies and (config.is_encoder_decoder or not architecture.endswith(_CAUSAL)):
        raise PairsError(
            f"{source} is a {architecture}. local: runs causal language models and sequence classifiers. {_OTHER_WAYS}"
        )
    tokenizer = AutoTokenizer.from_pretrained(source, **origin)
    if not tokenizer.encode("A", add_special_tokens=False) or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise PairsError(f"{source} has no tokenizer. Save it there with tokenizer.save_pretrained.")
    device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    # Half precision is slow on most CPUs, and classifiers are small enough to do without it anywhere.
    dtype = torch.float32 if classifies or device == "cpu" else "auto"
    loader = AutoModelForSequenceClassification if classifies else AutoModelForCausalLM
    network, loaded = loader.from_pretrained(source, dtype=dtype, output_loading_info=True, **origin)
    if missing := sorted(loaded["missing_keys"]):
        raise PairsError(f"{source} has no weights for {missing[0]}, so it would answer at random. Save it whole.")
    if not classifies and "logits_to_keep" not in inspect.signature(network.forward).parameters:
        raise PairsError(f"local: cannot score a {architecture}. {_OTHER_WAYS}")
    kind = Causal if not classifies else Classifier if label_number(config, "entail") is None else ZeroShot
    return kind(network.to(device).eval(), tokenizer)
