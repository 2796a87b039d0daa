"""A frozen BERT encoder that runs a layer at a time, so that vectors from outside can join between its layers.

Unlike the packed encoders it lets gradients through, which training those vectors needs.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear, pad

from longcheck.errors import InputError
from longcheck.models.hub import model_folder
from longcheck.models.runtime import Runtime, choose_runtime
from longcheck.settings import NESTED_MODEL, Settings

_LONGEST = 192
# The matrix library compiles and keeps a kernel for each new shape, so we offer it few.
_ROW_STEP = 32


@dataclass(frozen=True)
class Tokens:
    """Several texts' token vectors, end to end. Rows past the last text are filler."""

    vectors: Tensor
    lengths: Sequence[int]

    @property
    def firsts(self) -> Tensor:
        """Each text's [CLS] vector."""
        return self.vectors[list(accumulate(self.lengths[:-1], initial=0))]

    def by_text(self, rows: Tensor) -> Sequence[Tensor]:
        return torch.split(rows, [*self.lengths, len(rows) - sum(self.lengths)])[:-1]


@dataclass(frozen=True)
class ExtraTokens:
    """Vectors (text, extra token, size) that a text's tokens attend to, and that ask nothing themselves."""

    vectors: Tensor
    biases: Tensor
    """Added to the attention scores (text, extra token). Minus infinity stands for none."""


class LayeredEncoder:
    def __init__(self, folder: Path, runtime: Runtime) -> None:
        try:
            config = json.loads((folder / "config.json").read_bytes())
            stored = load_file(folder / "model.safetensors", runtime.device)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # a damaged file can raise anything, from any of three libraries
            raise InputError(f"cannot load the model in {folder}: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)
        # A page that spells out "[SEP]" must not get to pass for the claim.
        self._tokenizer.encode_special_tokens = True
        self.size: int = config["hidden_size"]
        self.depth: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._runtime = runtime
        # Only the matrix products take the lower precision, so that rounding does not pile up over the layers.
        self._weights = {
            name: tensor if "embeddings" in name or "LayerNorm" in name else tensor.to(runtime.dtype)
            for name, tensor in stored.items()
        }

    def embed(self, texts: Sequence[str | tuple[str, str]]) -> Tokens:
        encoded = self._tokenizer.encode_batch(list(texts))
        rows = {
            "word": [number for text in encoded for number in text.ids],
            "token_type": [number for text in encoded for number in text.type_ids],
            "position": [number for text in encoded for number in range(len(text))],
        }
        words, types, positions = (self._weights[f"embeddings.{kind}_embeddings.weight"][rows[kind]] for kind in rows)
        return Tokens(self._norm("embeddings", _filled(words + types + positions)), [len(text) for text in encoded])

    def layer(self, depth: int, tokens: Tokens, extra: ExtraTokens | None = None) -> tuple[Tokens, Tensor]:
        """The tokens after this layer, and the attention (text, extra token) that each [CLS] paid to its extra tokens.

        The last layer computes only [CLS].
        """
        name, count = f"encoder.layer.{depth}", len(tokens.lengths)
        extra = extra or ExtraTokens(torch.empty(count, 0, self.size), torch.empty(count, 0))
        asking = Tokens(_filled(tokens.firsts), [1] * count) if depth == self.depth - 1 else tokens
        mixed, paid = self._attend(f"{name}.attention.self", asking, tokens, extra)
        hidden = self._add(f"{name}.attention.output", _filled(mixed), asking.vectors)
        hidden = self._add(f"{name}.output", gelu(self._linear(f"{name}.intermediate.dense", hidden)), hidden)
        return replace(asking, vectors=hidden), paid

    def _attend(self, name: str, asking: Tokens, tokens: Tokens, extra: ExtraTokens) -> tuple[Tensor, Tensor]:
        def by_head(part: str, rows: Tensor) -> Tensor:
            return torch.unflatten(self._linear(f"{name}.{part}", rows).float(), -1, (self._heads, -1))

        def with_extra(part: str) -> list[Tensor]:
            own, added = by_head(part, tokens.vectors), by_head(part, extra.vectors.to(self._runtime.device))
            return [torch.cat(both).transpose(0, 1) for both in zip(added, tokens.by_text(own), strict=True)]

        queries = asking.by_text(by_head("query", asking.vectors))
        biases = extra.biases.to(self._runtime.device)
        mixed, paid = [], []
        for query, keys, values, bias in zip(queries, with_extra("key"), with_extra("value"), biases, strict=True):
            offsets = pad(bias, (0, keys.shape[1] - len(bias)))
            weights = torch.baddbmm(offsets, query.transpose(0, 1), keys.mT, alpha=query.shape[-1] ** -0.5).softmax(-1)
            mixed.append((weights @ values).transpose(0, 1))
            paid.append(weights.detach()[:, 0, : len(bias)])
        return torch.cat(mixed).flatten(1), torch.stack(paid).mean(1)

    def _add(self, name: str, rows: Tensor, residual: Tensor) -> Tensor:
        return self._norm(name, residual + self._linear(f"{name}.dense", rows))

    def _linear(self, name: str, rows: Tensor) -> Tensor:
        return linear(rows.to(self._runtime.dtype), self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, name: str, rows: Tensor) -> Tensor:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return layer_norm(rows, (self.size,), scale, shift, self._epsilon)


def load_layered(settings: Settings, notify: Callable[[str], None]) -> LayeredEncoder:
    folder = model_folder(NESTED_MODEL, offline=settings.offline, notify=notify)
    return LayeredEncoder(folder, choose_runtime(settings))


def _filled(rows: Tensor) -> Tensor:
    return pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP))
