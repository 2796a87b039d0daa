"""Linear layers for the processor, with weights laid out for oneDNN once, as torch.compile would, not on every call.

torch does not document these operators, so each kind is tried once, and its plain layer stands in if that fails.
"""

import math
from functools import cache

import torch
from torch import Tensor

_USUAL_ROWS = 512
_BLOCK = 64
_LEVELS = 127
_MOST_ERROR = 0.05


class PlainLinear(torch.nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._weight, self._bias = weight, bias

    def forward(self, rows: Tensor) -> Tensor:
        return torch.nn.functional.linear(rows, self._weight, self._bias)


class PreparedLinear(torch.nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._weight, self._bias = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS), bias

    def forward(self, rows: Tensor) -> Tensor:
        result: Tensor = torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, "none", [], "")
        return result


class Int8Linear(torch.nn.Module):
    """Multiplies in 8 bits, with a scale for each row, so that no text's rounding depends on another's.

    Transformers keep a few huge values in each vector, beside which the rest would round to nothing. Turning inputs and
    weights by the same rotation leaves the product as it is, and spreads those values out.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        has_vnni = any(map(torch.cpu.get_capabilities().get, ("avx512_vnni", "avx_vnni")))
        # Without VNNI, products are summed in 16 bits, which weights of more than 7 would overflow.
        levels, scales = _rounded(_rotated(weight.float()), _LEVELS if has_vnni else _LEVELS // 2 + 1)
        self._weight = torch.ops.onednn.qlinear_prepack(levels, [_USUAL_ROWS, weight.shape[1]])
        self._scales = scales[:, 0]
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._bias = bias

    def forward(self, rows: Tensor) -> Tensor:
        levels, scales = _rounded(_rotated(rows))
        unsigned = levels.view(torch.uint8).bitwise_xor_(128)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, self._weight, self._scales, self._zeros, None, 1.0, 0, rows.dtype, "none", [], ""
        )
        return product.mul_(scales) if self._bias is None else torch.addcmul(self._bias, product, scales, out=product)


def quick_linear(weight: Tensor, bias: Tensor | None, *, int8: bool) -> torch.nn.Module:
    if int8 and weight.shape[1] % _BLOCK == 0 and works(Int8Linear, weight.dtype):
        return Int8Linear(weight, bias)
    pays = torch.cpu.get_capabilities().get("avx2" if weight.dtype == torch.float32 else "avx512_bf16")
    return (PreparedLinear if pays and works(PreparedLinear, weight.dtype) else PlainLinear)(weight, bias)


@cache
def works(kind: type[Int8Linear | PreparedLinear], dtype: torch.dtype) -> bool:
    rows, weight = torch.randn(2, _BLOCK, _BLOCK, generator=torch.Generator().manual_seed(0)).to(dtype)
    expected = PlainLinear(weight, weight[0])(rows)
    try:
        return bool((kind(weight, weight[0].clone())(rows) - expected).norm() < _MOST_ERROR * expected.norm())
    except (AttributeError, RuntimeError, TypeError):
        return False


def quicken(model: torch.nn.Module, *, int8: bool) -> None:
    """Replace the model's linear layers, for inference on the processor."""
    for parent in [module for module in model.modules() if not isinstance(module, torch.nn.Linear)]:
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear:
                setattr(parent, name, quick_linear(child.weight, child.bias, int8=int8))


def _rotated(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, _BLOCK) @ _hadamard(rows.dtype)).view(rows.shape)


def _rounded(rows: Tensor, levels: int = _LEVELS) -> tuple[Tensor, Tensor]:
    """Overwrites the rows."""
    scales = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=1e-12) / (levels - 1)
    return rows.div_(scales).round_().to(torch.int8), scales


@cache
def _hadamard(dtype: torch.dtype) -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return (matrix / math.sqrt(_BLOCK)).to(dtype)
