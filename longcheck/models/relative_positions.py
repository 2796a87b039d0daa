"""DeBERTa-v3's attention, in which content and distance are scored apart."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor


class RelativeAttention:
    def __init__(self, projected: Sequence[Tensor], farthest: int, longest: int) -> None:
        """`projected` holds each layer's projection of the distance buckets: (query or key, head, bucket, size)."""
        buckets = projected[0].shape[2] // 2
        rows = (_bucket(torch.arange(-longest, longest + 1), buckets // 2, farthest) + buckets).clamp(
            0, 2 * buckets - 1
        )
        # One row a distance, as a query meets the keys and as a key meets the queries. Then scores need no gathering.
        self._tables = [torch.cat([table[1][:, rows.flip(0)], table[0][:, rows]]) for table in projected]
        self._longest = longest

    def __call__(self, depth: int, text: Tensor, asking: int) -> Tensor:
        """What the first `asking` tokens gather, from a text's (query or key or value, head, token, size)."""
        _, heads, length, size = text.shape
        table = self._tables[depth][:, self._longest + 1 - length : self._longest + 1 + length].contiguous()
        by_distance = text[:2].flatten(0, 1) @ table.mT
        # Each token's row is read one place further left than the row before.
        by_token = by_distance.as_strided((2 * heads, length, length), (2 * length**2, 2 * length - 1, 1), length - 1)
        scores = by_token[:heads, :asking].to(torch.float32, copy=True).add_(by_token[heads:].mT[:, :asking])
        queries, keys, values = text.to(torch.float32, memory_format=torch.contiguous_format)
        scale = 1 / math.sqrt(3 * size)
        return torch.bmm(scores.baddbmm_(queries[:, :asking], keys.mT, beta=scale, alpha=scale).softmax(-1), values)


def _bucket(distances: Tensor, exact: int, farthest: int) -> Tensor:
    """Up to `exact`, each distance has a bucket to itself. From there on, the buckets widen logarithmically."""
    far = (distances.abs().clamp(min=exact) / exact).log() / math.log((farthest - 1) / exact)
    return torch.where(
        distances.abs() <= exact, distances, ((far * (exact - 1)).ceil() + exact).long() * distances.sign()
    )
