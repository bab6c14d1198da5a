"""A faster attention for DeBERTa v2 and v3, on which most zero-shot classifiers are built. The logits stay the same.

DeBERTa scores two tokens by their contents, and also by each one's content against an embedding of the distance
between them. On every pass, transformers projects all the distance embeddings again, copies them for each text, and
scores each token against all of them. Here they are projected once, and only the distances that occur are scored.
"""

from typing import Any

import torch


def replace_attention(encoder: Any) -> None:
    """For a classifier only: the last layer's attention gives just the first token."""
    with torch.no_grad():
        distances = encoder.get_rel_embedding()
        for layer in encoder.layer:
            layer.attention.self = _Attention(layer.attention.self, distances, is_last=layer is encoder.layer[-1])


class _Attention(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, original: Any, distances: Any, *, is_last: bool) -> None:
        super().__init__()
        self._query, self._key, self._value = original.query_proj, original.key_proj, original.value_proj
        self._heads = original.num_attention_heads
        self._wanted = slice(1 if is_last else None)
        # "c2p" scores a query's content against the distance, and "p2c" a key's.
        kinds = {"c2p", "p2c"}.intersection(original.pos_att_type)
        self._scale = (original.attention_head_size * (1 + len(kinds))) ** -0.5
        self._distances = {}
        for kind in kinds if original.relative_attention else ():
            name = "key_proj" if kind == "c2p" else "query_proj"
            project = getattr(original, name if original.share_att_key else f"pos_{name}")
            self._distances[kind] = self._by_head(project(distances[None])) * self._scale

    def forward(self, states: Any, mask: Any, *_: Any, relative_pos: Any, **__: Any) -> tuple[Any, None]:
        queries = self._by_head(self._query(states[:, self._wanted]))
        keys, values = self._by_head(self._key(states)), self._by_head(self._value(states))
        # The mask has a row for each token. The first token's row hides the padding, and serves for all.
        bias = torch.where(mask[:, :, :1].bool(), 0.0, -torch.inf)
        if "c2p" in self._distances:
            bias = bias + _against_distances(queries, self._distances["c2p"], relative_pos[:, self._wanted])
        if "p2c" in self._distances:
            bias = bias + _against_distances(keys, self._distances["p2c"], relative_pos[:, self._wanted].mT).mT
        mixed = torch.nn.functional.scaled_dot_product_attention(queries, keys, values, bias, scale=self._scale)
        return mixed.transpose(1, 2).flatten(2), None

    def _by_head(self, states: Any) -> Any:
        """From (text, token, width) to (text, head, token, width of a head)."""
        return states.unflatten(2, (self._heads, -1)).transpose(1, 2)


def _against_distances(tokens: Any, embeddings: Any, distances: Any) -> Any:
    """Each token's score against its distance to each other token, as (text, head, token, other token)."""
    texts, heads, length, width = tokens.shape
    # Distance 0 has the middle embedding, and distances past either end share the embedding at that end.
    rows = (distances + embeddings.shape[2] // 2).clamp(0, embeddings.shape[2] - 1)
    first, last = map(int, rows.aminmax())
    scores = tokens.transpose(0, 1).reshape(heads, -1, width) @ embeddings[0, :, first : last + 1].mT
    scores = scores.view(heads, texts, length, -1).transpose(0, 1)
    return scores.gather(3, (rows - first).expand(texts, heads, -1, -1))
