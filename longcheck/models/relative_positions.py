"""DeBERTa-v3's attention, in which content and distance are scored apart."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import pad

_BLOCK = 64
# The matrix library compiles a kernel for each new shape, so lengths are rounded up.
_STEP = 16


class RelativeAttention:
    def __init__(self, projected: Sequence[Tensor], farthest: int, longest: int) -> None:
        """`projected` holds each layer's projection of the distance buckets: (query or key, head, bucket, size)."""
        longest += -longest % _STEP
        buckets = projected[0].shape[2] // 2
        rows = (_bucket(torch.arange(-longest, longest + 1), buckets // 2, farthest) + buckets).clamp(
            0, 2 * buckets - 1
        )
        # One row a distance, as a query meets the keys and as a key meets the queries. Then scores need no gathering.
        self._tables = [torch.cat([table[1][:, rows.flip(0)], table[0][:, rows]]) for table in projected]
        self._longest = longest

    def __call__(self, depth: int, text: Tensor, asking: int) -> Tensor:
        """What the first `asking` tokens gather, from a text's (query or key or value, head, token, size)."""
        _, heads, tokens, size = text.shape
        length = tokens + -tokens % _STEP
        queries, keys, values = text = pad(text, (0, 0, 0, length - tokens)).contiguous()
        wanted, asking = asking, length if asking == tokens else asking
        table = self._tables[depth][:, self._longest + 1 - length : self._longest + 1 + length]
        scores = torch.bmm(queries[:, :asking], keys.mT)
        of_keys = text.new_empty(heads, length, length)
        # A block of tokens meets about `length` distances, where all tokens at once would meet twice as many.
        for start in range(0, length, _BLOCK):
            rows = min(_BLOCK, length - start)
            near = table[:, length - start - rows : 2 * length - start].contiguous()
            by_distance = torch.bmm(text[:2, :, start : start + rows].flatten(0, 1), near.mT)
            # Each token's row is read one place further left than the row before.
            strides = (rows * (length + rows), length + rows - 1, 1)
            by_token = by_distance.as_strided((2 * heads, rows, length), strides, rows - 1)
            scores[:, start : start + rows] += by_token[:heads, : max(0, asking - start)]
            of_keys[:, start : start + rows] = by_token[heads:]
        # torch is quick to transpose only a plain matrix.
        scores += of_keys.view(-1, length).T[:asking].contiguous().view(asking, heads, length).transpose(0, 1)
        scores[..., tokens:] = -math.inf
        return torch.bmm(scores.mul_(1 / math.sqrt(3 * size)).softmax(-1), values)[:, :wanted]


def _bucket(distances: Tensor, exact: int, farthest: int) -> Tensor:
    """Up to `exact`, each distance has a bucket to itself. From there on, the buckets widen logarithmically."""
    far = (distances.abs().clamp(min=exact) / exact).log() / math.log((farthest - 1) / exact)
    return torch.where(
        distances.abs() <= exact, distances, ((far * (exact - 1)).ceil() + exact).long() * distances.sign()
    )
