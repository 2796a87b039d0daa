"""DeBERTa-v3's attention, in which content and distance are scored apart."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor


class RelativeAttention:
    def __init__(self, projected: Sequence[tuple[Tensor, Tensor]], farthest: int, longest: int) -> None:
        """`projected` holds each layer's table of distances as queries and as keys: (head, bucket, size)."""
        self._projected = projected
        buckets = projected[0][0].shape[1] // 2
        places = torch.arange(longest)
        self._rows = (_bucket(places[:, None] - places, buckets // 2, farthest) + buckets).clamp(0, 2 * buckets - 1)

    def __call__(self, depth: int, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        heads, asking, length = len(queries), queries.shape[1], keys.shape[1]
        low, high = int(self._rows[0, length - 1]), int(self._rows[asking - 1, 0]) + 1
        rows = (self._rows[:asking, :length] - low).expand(heads, -1, -1)
        position_queries, position_keys = (table[:, low:high] for table in self._projected[depth])
        scores = (queries @ position_keys.mT).gather(2, rows).add_((position_queries @ keys.mT).gather(1, rows))
        scale = (3 * queries.shape[-1]) ** -0.5
        return scores.baddbmm_(queries, keys.mT, beta=scale, alpha=scale).softmax(-1) @ values


def _bucket(distances: Tensor, exact: int, farthest: int) -> Tensor:
    """Up to `exact`, each distance has a bucket to itself. From there on, the buckets widen logarithmically."""
    far = (distances.abs().clamp(min=exact) / exact).log() / math.log((farthest - 1) / exact)
    return torch.where(
        distances.abs() <= exact, distances, ((far * (exact - 1)).ceil() + exact).long() * distances.sign()
    )
