"""A quicker forward pass on the processor for BERT and DeBERTa-v3, straight from their weights files.

Texts lie end to end instead of padded, DeBERTa's relative positions are projected once instead of on every call, and
a classifier's last layer computes only the first token. It also spares the seconds that importing transformers takes.
"""

import json
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear, pad, scaled_dot_product_attention

from longcheck.models.classified import Classified
from longcheck.models.linear import quick_linear
from longcheck.models.reader_adapter import ReaderAdapter
from longcheck.models.relative_positions import RelativeAttention
from longcheck.models.runtime import Runtime

# The matrix library compiles and keeps a kernel for each new shape, so we offer it few.
_ROW_STEP = 16
# In a narrower model, rounding to int8 costs all that it saves over bfloat16.
_INT8_PAYS_FROM = 512
_ARCHITECTURES: dict[str, dict[str, Any]] = {
    "bert": {"hidden_act": "gelu"},
    "deberta-v2": {
        "hidden_act": "gelu",
        "pooler_hidden_act": "gelu",
        "relative_attention": True,
        "share_att_key": True,
        "position_biased_input": False,
        "type_vocab_size": 0,
        "norm_rel_ebd": "layer_norm",
        "position_buckets": 256,
        "max_relative_positions": -1,
    },
}
_VARIATIONS = ("is_decoder", "conv_kernel_size", "embedding_size", "quantization_config")


def can_pack(folder: Path, *, classifier: bool) -> bool:
    if not all((folder / name).is_file() for name in ("config.json", "tokenizer.json", "model.safetensors")):
        return False
    weights = ModelWeights(folder)
    config = weights.config
    wanted = _ARCHITECTURES.get(config.get("model_type", ""))
    return (
        wanted is not None
        and all(config.get(name) == value for name, value in wanted.items())
        and not any(map(config.get, _VARIATIONS))
        and config.get("position_embedding_type", "absolute") == "absolute"
        and all(kind in str(config.get("pos_att_type", "c2p p2c")) for kind in ("c2p", "p2c"))
        and "embeddings.LayerNorm.weight" in weights.names
        and (not classifier or "classifier.weight" in weights.names)
    )


class PackedTransformer:
    def __init__(self, folder: Path, runtime: Runtime, longest: int, adapter: ReaderAdapter | None = None) -> None:
        weights = ModelWeights(folder, adapter)
        config = weights.config
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.width: int = config["hidden_size"]
        # Left on disk and in its stored precision: a text needs few of its rows.
        self.word_table = weights["embeddings.word_embeddings.weight"]
        self._dtype = runtime.dtype
        self._heads: int = config["num_attention_heads"]
        self._is_bert = config["model_type"] == "bert"
        self._norm = _Norm(weights, "embeddings.LayerNorm", torch.float32)
        self.layers = [_Layer(weights, depth, runtime) for depth in range(config["num_hidden_layers"])]
        if self._is_bert:
            self._places, self._types = (
                weights[f"embeddings.{of}_embeddings.weight"] for of in ("position", "token_type")
            )
        self._attend = _plain_attention if self._is_bert else self._relative_attention(weights, longest)
        self.labels: list[str] = []
        if "classifier.weight" in weights.names:
            # In bfloat16 the logits would come in steps coarse enough to tie.
            self._pooler, self.classifier = (weights.pair(of, torch.float32) for of in ("pooler.dense", "classifier"))
            names = config.get("id2label", {})
            self.labels = [names.get(str(at), "").lower() for at in range(len(self.classifier[1]))]

    def classify(self, texts: Sequence[Encoding]) -> Classified:
        tokens, firsts = self._forward(texts, first_only=True)
        vectors = firsts[: len(texts)].float()
        pooled = linear(vectors, *self._pooler)
        logits = linear(pooled.tanh() if self._is_bert else gelu(pooled), *self.classifier)
        return Classified(logits, vectors, [tokens[start:end] for start, end in _bounds(texts)])

    def token_sums(self, texts: Sequence[Encoding]) -> Tensor:
        hidden = self._forward(texts, first_only=False)[1].float()
        return torch.stack([hidden[start:end].sum(0) for start, end in _bounds(texts)])

    def _forward(self, texts: Sequence[Encoding], *, first_only: bool) -> tuple[Tensor, Tensor]:
        """What goes into the last layer, and what comes out."""
        bounds = _bounds(texts)
        hidden = _padded(self._embed(texts))
        for depth, layer in enumerate(self.layers):
            entering = hidden
            projected = self._by_head(layer.project(hidden))
            is_cut = first_only and layer is self.layers[-1]
            attended = [
                self._attend(depth, projected[:, :, start:end], 1 if is_cut else end - start).transpose(0, 1)
                for start, end in bounds
            ]
            if is_cut:
                hidden = _padded(hidden[[start for start, _ in bounds]])
            hidden = layer.finish(_padded(torch.cat(attended).flatten(1).to(self._dtype)), hidden)
        return entering, hidden

    def _embed(self, texts: Sequence[Encoding]) -> Tensor:
        rows = self.word_table[torch.tensor([token for text in texts for token in text.ids])].float()
        if self._is_bert:
            rows += self._places[torch.cat([torch.arange(len(text)) for text in texts])]
            rows += self._types[torch.tensor([kind for text in texts for kind in text.type_ids])]
        return self._norm(rows).to(self._dtype)

    def _relative_attention(self, weights: "ModelWeights", longest: int) -> RelativeAttention:
        table = _Norm(weights, "encoder.LayerNorm", torch.float32)(weights["encoder.rel_embeddings.weight"].float())
        projected = [self._by_head(layer.project(table.to(self._dtype)))[:2] for layer in self.layers]
        return RelativeAttention(projected, weights.config["max_position_embeddings"], longest)

    def _by_head(self, projected: Tensor) -> Tensor:
        return projected.view(len(projected), 3, self._heads, -1).permute(1, 2, 0, 3)


class ModelWeights:
    """A model's tensors, named without the architecture's prefix."""

    def __init__(self, folder: Path, adapter: ReaderAdapter | None = None) -> None:
        self._adapter = adapter
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self._file = safe_open(folder / "model.safetensors", framework="pt")
        stored = self._file.keys()
        self.names = {name.removeprefix("bert.").removeprefix("deberta."): name for name in stored}

    def __getitem__(self, name: str) -> Tensor:
        tensor: Tensor = self._file.get_tensor(self.names[name])
        return self._adapter.merged(name, tensor) if self._adapter else tensor

    def pair(self, name: str, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        return self[f"{name}.weight"].to(dtype), self[f"{name}.bias"].to(dtype)

    def joined(self, names: Sequence[str], dtype: torch.dtype) -> tuple[Tensor, Tensor]:
        weights, biases = zip(*(self.pair(name, dtype) for name in names), strict=True)
        return torch.cat(weights), torch.cat(biases)


class _Norm:
    def __init__(self, weights: ModelWeights, name: str, dtype: torch.dtype) -> None:
        self._pair = weights.pair(name, dtype)
        self._epsilon: float = weights.config["layer_norm_eps"]

    def __call__(self, rows: Tensor) -> Tensor:
        return layer_norm(rows, rows.shape[-1:], *self._pair, self._epsilon)


class _Layer:
    def __init__(self, weights: ModelWeights, depth: int, runtime: Runtime) -> None:
        prefix, suffix = f"encoder.layer.{depth}", "" if weights.config["model_type"] == "bert" else "_proj"

        narrow = weights.config["hidden_size"] < _INT8_PAYS_FROM and runtime.dtype == torch.bfloat16

        self.names = {
            "project": [f"{prefix}.attention.self.{role}{suffix}" for role in ("query", "key", "value")],
            "mix": [f"{prefix}.attention.output.dense"],
            "widen": [f"{prefix}.intermediate.dense"],
            "narrow": [f"{prefix}.output.dense"],
        }
        """The stored weights that each linear layer is made of."""
        self.project, self.mix, self.widen, self.narrow = (
            quick_linear(*weights.joined(names, runtime.dtype), int8=runtime.int8 and not narrow)
            for names in self.names.values()
        )
        self._first_norm, self._second_norm = (
            _Norm(weights, f"{prefix}.{name}.LayerNorm", runtime.dtype) for name in ("attention.output", "output")
        )

    def finish(self, attended: Tensor, hidden: Tensor) -> Tensor:
        hidden = self._first_norm(self.mix(attended).add_(hidden))
        return self._second_norm(self.narrow(gelu(self.widen(hidden))).add_(hidden))


def _plain_attention(depth: int, text: Tensor, asking: int) -> Tensor:
    queries, keys, values = text[:, None].to(torch.float32, memory_format=torch.contiguous_format)
    return scaled_dot_product_attention(queries[:, :, :asking], keys, values)[0]


def _bounds(texts: Sequence[Encoding]) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(map(len, texts), initial=0)))


def _padded(rows: Tensor) -> Tensor:
    return pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP))
