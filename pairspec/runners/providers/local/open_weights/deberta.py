"""Spares DeBERTa, on which most zero-shot classifiers are built, the work whose result it never reads."""

from typing import Any


def skip_unused_work(network: Any) -> None:
    """The logits stay the same."""
    encoder = network.deberta.encoder
    encoder.layer[-1].attention.register_forward_hook(_first_token_alone)
    if encoder.relative_attention:
        for layer in encoder.layer:
            layer.attention.self.register_forward_pre_hook(_distances_in_use, with_kwargs=True)


def _first_token_alone(_attention: Any, _inputs: Any, output: tuple[Any, Any]) -> tuple[Any, Any]:
    """The classifier reads only the first token, and after the last attention no other token can affect it."""
    states, weights = output
    return states[:, :1], weights


def _distances_in_use(attention: Any, inputs: Any, named: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Each layer scores every token against every distance that has an embedding, however short the text."""
    embeddings = named["rel_embeddings"]
    middle = len(embeddings) // 2
    reach = attention.pos_ebd_size = min(int(named["relative_pos"].max()) + 1, middle)
    return inputs, named | {"rel_embeddings": embeddings[middle - reach : middle + reach]}
