"""The NLI model with an adapter that can be trained on a processor."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, linear, pad

from longcheck.errors import InputError
from longcheck.lab.reader.examples import ReaderExample
from longcheck.models.encoders import LONGEST_READING, prepare_tokenizer, stance_order
from longcheck.models.linear import quick_linear
from longcheck.models.packed import ModelWeights, PackedTransformer, can_pack
from longcheck.models.reader_adapter import ReaderAdapter
from longcheck.models.runtime import Runtime, choose_runtime
from longcheck.records import Span
from longcheck.settings import Settings

_RANK, _SCALE = 16, 2.0
_SHARE_OF_LAYERS = 2 / 3
_VERDICTS = ("supported", "unverifiable", "refuted")
_WORD_WEIGHT, _QUOTE_WEIGHT = 1.0, 0.3
_HEAD_BIASES = (-2.0, -0.5)


def _frozen_linear(weight: Tensor, bias: Tensor | None) -> nn.Module:
    """Rounding is only noise to training, so any processor that can takes 8 bits."""
    return quick_linear(weight, bias, int8=bool(torch.cpu.get_capabilities().get("avx2")))


class _FrozenProduct(torch.autograd.Function):
    """The frozen weights need no gradient, so both directions can use the quick linear layers."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, forward: nn.Module, backward: nn.Module) -> Any:
        ctx.transposed = backward
        return forward(rows)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        return ctx.transposed(gradient.contiguous()), None, None


class _LowRankLinear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, outputs: int) -> None:
        """Only the last `outputs` are adapted."""
        super().__init__()
        self._frozen = _frozen_linear(weight, bias), _frozen_linear(weight.T.contiguous(), None)
        self.down = nn.Parameter(torch.empty(_RANK, weight.shape[1]).uniform_(-1, 1) * weight.shape[1] ** -0.5)
        self.up = nn.Parameter(torch.zeros(outputs, _RANK))

    def forward(self, rows: Tensor) -> Tensor:
        frozen: Tensor = _FrozenProduct.apply(rows, *self._frozen)  # type: ignore[no-untyped-call]
        up = pad(self.up.to(rows.dtype), (0, 0, frozen.shape[1] - len(self.up), 0))
        return torch.addmm(frozen, rows @ self.down.to(rows.dtype).T, up.T, alpha=_SCALE)


class TrainableReader:
    def __init__(self, name: str, folder: Path, seed: int) -> None:
        torch.manual_seed(seed)
        if not can_pack(folder, classifier=True):
            raise InputError(f"a reader can be trained only on a BERT or DeBERTa-v3 classifier, which {name} is not")
        dtype = choose_runtime(Settings(device="cpu")).dtype
        self._model = model = PackedTransformer(folder, Runtime("cpu", dtype), LONGEST_READING)
        prepare_tokenizer(model.tokenizer, LONGEST_READING)
        self._order = stance_order(name, model.labels)
        model.classifier = nn.Parameter(model.classifier[0].clone()), nn.Parameter(model.classifier[1].clone())
        self._heads = nn.Parameter(torch.zeros(2, model.width)), nn.Parameter(torch.tensor(_HEAD_BIASES))
        self.parameters: dict[str, Tensor] = {
            f"{part}.{role}": tensor
            for part, pair in (("classifier", model.classifier), ("heads", self._heads))
            for role, tensor in zip(("weight", "bias"), pair, strict=True)
        }
        weights = ModelWeights(folder)
        for depth, layer in enumerate(model.layers):
            for attribute, names in layer.names.items():
                weight, bias = weights.joined(names, dtype)
                if depth < len(model.layers) * (1 - _SHARE_OF_LAYERS) - 0.5:
                    setattr(layer, attribute, _frozen_linear(weight, bias))
                    continue
                # Queries and keys stay as they are: DeBERTa also projects its positions with them.
                adapted = _LowRankLinear(weight, bias, len(weight) // len(names))
                setattr(layer, attribute, adapted)
                self.parameters |= {f"{names[-1]}.weight.down": adapted.down, f"{names[-1]}.weight.up": adapted.up}

    def tensors(self) -> dict[str, Tensor]:
        """As an adapter stores them."""
        return {name: tensor * _SCALE if name.endswith(".up") else tensor for name, tensor in self.parameters.items()}

    def start_from(self, adapter: ReaderAdapter) -> None:
        for name, tensor in self.parameters.items():
            tensor.data.copy_(adapter.tensors[name].float() / (_SCALE if name.endswith(".up") else 1))

    def losses(self, example: ReaderExample) -> Tensor:
        """On its stance, its words and its quotes."""
        text = self._model.tokenizer.encode(example.premise, example.claim)
        output = self._model.classify([text])
        logs = output.logits[0, self._order].log_softmax(-1)
        stance = -logs[[_VERDICTS.index(verdict) for verdict in example.verdicts]].logsumexp(0)
        words, quotes = linear(output.tokens[0].float(), *self._heads).T
        offsets = torch.tensor(text.offsets)
        in_premise, in_claim = (torch.tensor([side == each for each in text.sequence_ids]) for side in (0, 1))
        word = quote = torch.zeros(())
        if example.wrong is not None:
            word = binary_cross_entropy_with_logits(words[in_claim], _within(offsets[in_claim], example.wrong).float())
        passages = [(in_premise & _within(offsets, [span]), float(is_needed)) for span, is_needed in example.quoted]
        if passages := [passage for passage in passages if passage[0].any()]:  # truncation may have cut some off
            means = torch.stack([quotes[inside].mean() for inside, _ in passages])
            quote = binary_cross_entropy_with_logits(means, torch.tensor([needed for _, needed in passages]))
        return torch.stack([stance, _WORD_WEIGHT * word, _QUOTE_WEIGHT * quote])


def _within(offsets: Tensor, spans: Sequence[Span]) -> Tensor:
    inside = torch.zeros(len(offsets), dtype=torch.bool)
    for start, end in spans:
        inside |= (offsets[:, 0] < end) & (start < offsets[:, 1])
    return inside
