import json
import os
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

from tests.local.samples import CHOICES, tiny_causal, tiny_nli

pytestmark = pytest.mark.local

WEIGHTS = Path("tiny/model.safetensors")


@pytest.fixture
def refusal(pairs, project):
    def run(model):
        (project / "items.json").write_text(json.dumps(CHOICES))
        result = pairs("run", "items.json", "-m", model)
        assert (result.exit_code, result.stdout) == (2, "")
        return " ".join(result.stderr.split())

    return run


def change_config(**changes):
    file = Path("tiny/config.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_new_weights_in_a_folder_are_asked_again_even_with_the_same_size_and_mtime(answers):
    model = tiny_causal("tiny")
    first, before = answers(model, CHOICES, store="kept"), WEIGHTS.stat()
    assert answers(model, CHOICES, store="kept") == first
    tiny_causal("other", seed=1)
    WEIGHTS.write_bytes(Path("other/model.safetensors").read_bytes())
    os.utime(WEIGHTS, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert WEIGHTS.stat().st_size == before.st_size
    assert answers(model, CHOICES, store="kept")["1a"].probs != first["1a"].probs


def test_a_report_needs_no_model(answers, pairs, project):
    answers(tiny_causal("tiny"), CHOICES, store=".pairs")
    (project / "tiny").rename("gone")
    (run,) = json.loads(pairs("report", "items.jsonl", "--format", "json").stdout)["runs"]
    assert (run["name"], run["unusable"]) == ("local:tiny", 0)


def test_an_unknown_repository(refusal, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "'nobody/nothing' is not a folder here, and could not be fetched" in refusal("local:nobody/nothing")


@pytest.mark.parametrize("folder", ["./missing", "."])
def test_a_folder_without_a_model(refusal, folder):
    assert "config.json. Name a folder that save_pretrained wrote" in refusal(f"local:{folder}")


def test_code_that_comes_with_a_model_is_never_run(refusal, project):
    model = tiny_causal("tiny")
    change_config(model_type="own", auto_map={"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"})
    (project / "tiny" / "own.py").write_text(f"open({str(project / 'ran')!r}, 'w')")
    assert "needs code of its own, which pairs never runs" in refusal(model)
    assert not (project / "ran").exists()


def test_a_model_that_gives_a_number_is_refused(refusal):
    assert "python:module:function" in refusal(tiny_nli("tiny", labels=("stars",)))


def test_a_masked_language_model_is_refused(refusal):
    model = tiny_nli("tiny")
    change_config(architectures=["BertForMaskedLM"])
    assert "tiny is a BertForMaskedLM" in refusal(model)


def test_missing_weights_are_not_filled_in_at_random(refusal):
    model = tiny_nli("tiny")
    save_file({name: value for name, value in load_file(WEIGHTS).items() if "classifier" not in name}, "less")
    Path("less").replace(WEIGHTS)
    assert "has no weights for classifier.bias" in refusal(model)


def test_a_broken_weights_file(refusal):
    model = tiny_causal("tiny")
    WEIGHTS.write_bytes(WEIGHTS.read_bytes()[:1000])
    assert "tiny cannot be loaded" in refusal(model)


@pytest.mark.parametrize("make", [tiny_causal, tiny_nli, lambda folder: tiny_causal(folder, "gpt2")])
def test_a_folder_without_a_tokenizer(refusal, project, make):
    model = make("tiny")
    for file in project.glob("tiny/tokenizer*"):
        file.unlink()
    assert "tokenizer" in refusal(model)


def test_output_that_is_not_a_number_is_a_failure(answers):
    model = tiny_causal("tiny")
    save_file({name: value * torch.nan for name, value in load_file(WEIGHTS).items()}, "broken")
    Path("broken").replace(WEIGHTS)
    assert {answer.status for answer in answers(model, CHOICES, status=3).values()} == {"failed"}
