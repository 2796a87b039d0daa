"""A quicker forward pass on the processor for BERT and DeBERTa-v3 classifiers, on the same weights.

Texts lie end to end instead of padded, DeBERTa's relative positions are projected once instead of on every call, and
the last layer computes only the first token, which is all that the classifier reads.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

# The matrix library compiles and keeps a kernel for each new shape, so we offer it few.
_ROW_STEP = 16
_USUAL_ROWS = 512


def can_pack(config: Any) -> bool:
    if config.model_type == "bert":
        return not config.is_decoder
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
    )


class PackedEncoder:
    def __init__(self, body: Any, longest: int) -> None:
        self._body = body
        self._heads: int = body.config.num_attention_heads
        self._relative = (
            _RelativePositions(body.encoder, self._heads, longest) if body.config.model_type != "bert" else None
        )
        if torch.backends.mkldnn.is_available() and _one_dnn_suits(body.dtype):
            for parent in list(body.encoder.modules()):
                for name, child in parent.named_children():
                    if isinstance(child, torch.nn.Linear):
                        setattr(parent, name, _PreparedLinear(child))

    def first_tokens(self, ids: Sequence[Sequence[int]], types: Sequence[Sequence[int]]) -> Tensor:
        """The last layer's vector for the first token of each text."""
        bounds = list(pairwise(accumulate(map(len, ids), initial=0)))
        hidden = self._body.embeddings(
            input_ids=_end_to_end(ids),
            token_type_ids=_end_to_end(types),
            position_ids=_end_to_end([range(len(text)) for text in ids]),
        )[0]
        layers = self._body.encoder.layer
        for depth, layer in enumerate(layers):
            queries, keys, values = (_by_head(project(hidden), self._heads) for project in _projections(layer))
            is_last = depth == len(layers) - 1
            attended = [
                self._attend(
                    depth, queries[:, start : start + 1 if is_last else end], keys[:, start:end], values[:, start:end]
                )
                for start, end in bounds
            ]
            mixed = torch.cat([part.transpose(0, 1) for part in attended]).flatten(1)
            if is_last:
                hidden = _padded(hidden[[start for start, _ in bounds]])
            hidden = layer.attention.output(_padded(mixed), hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        first: Tensor = hidden[: len(ids)]
        return first

    def _attend(self, depth: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        queries, keys, values = queries.float(), keys.float(), values.float()
        if self._relative is None:
            attended = scaled_dot_product_attention(queries[None], keys[None], values[None])[0]
        else:
            scores = torch.baddbmm(self._relative.scores(depth, queries, keys), queries, keys.mT)
            attended = (scores * (3 * queries.shape[-1]) ** -0.5).softmax(-1) @ values
        return attended.to(self._body.dtype)


class _PreparedLinear(torch.nn.Module):
    """A linear layer whose weights are laid out for oneDNN once, as torch.compile would do, not on every call."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight, _USUAL_ROWS)
        self._bias = linear.bias

    def forward(self, rows: Tensor) -> Tensor:
        result: Tensor = torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, "none", [], "")
        return result


def _one_dnn_suits(dtype: torch.dtype) -> bool:
    return bool(torch.cpu.get_capabilities().get("avx2" if dtype == torch.float32 else "avx512_bf16"))


class _RelativePositions:
    """DeBERTa's content-to-position and position-to-content scores."""

    def __init__(self, encoder: Any, heads: int, longest: int) -> None:
        table = encoder.get_rel_embedding()
        distances = encoder.get_rel_pos(torch.empty(longest, 0))[0]
        self._rows: Tensor = (distances + len(table) // 2).clamp(0, len(table) - 1)
        self._projected = [
            [_by_head(project(table), heads).float().contiguous() for project in _projections(layer)[:2]]
            for layer in encoder.layer
        ]

    def scores(self, depth: int, queries: Tensor, keys: Tensor) -> Tensor:
        heads, asking, length = len(queries), queries.shape[1], keys.shape[1]
        low, high = int(self._rows[0, length - 1]), int(self._rows[asking - 1, 0]) + 1
        rows = (self._rows[:asking, :length] - low).expand(heads, -1, -1)
        position_queries, position_keys = (table[:, low:high] for table in self._projected[depth])
        return (queries @ position_keys.mT).gather(2, rows) + (position_queries @ keys.mT).gather(1, rows)


def _projections(layer: Any) -> tuple[Any, Any, Any]:
    own = layer.attention.self
    return (own.query, own.key, own.value) if hasattr(own, "query") else (own.query_proj, own.key_proj, own.value_proj)


def _by_head(vectors: Tensor, heads: int) -> Tensor:
    return torch.unflatten(vectors, 1, (heads, -1)).transpose(0, 1)


def _end_to_end(rows: Sequence[Sequence[int]]) -> Tensor:
    flat = [value for row in rows for value in row]
    return torch.tensor([flat + [0] * (-len(flat) % _ROW_STEP)])


def _padded(rows: Tensor) -> Tensor:
    return pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP))
