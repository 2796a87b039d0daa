"""What kind of sentence this is: a small network on the default embedding model's vectors."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import gelu, linear

from longcheck.models.embedder import Embedder, load_embedder
from longcheck.settings import SENTENCE_MODEL

SHIPPED_CLASSIFIER = Path(__file__).with_name("sentence_kinds.safetensors")
KINDS = ("claim", "pleasantry", "refusal", "advice", "opinion", "lead-in")
_OPENING_WORDS = 5


def sentence_features(embedder: Embedder, texts: Sequence[str]) -> Tensor:
    """A whole sentence's vector mostly tells its topic, and its opening's what it is for."""
    openings = [" ".join(text.split()[:_OPENING_WORDS]) for text in texts]
    return torch.cat(embedder.embed([*texts, *openings]).split(len(texts)), dim=1)  # type: ignore[no-untyped-call]


def kind_logits(weights: Mapping[str, Tensor], features: Tensor) -> Tensor:
    hidden = gelu(linear(features, weights["hidden.weight"], weights["hidden.bias"]))
    return linear(hidden, weights["output.weight"], weights["output.bias"])


class SentenceClassifier:
    """It loads when first asked."""

    def __init__(self, *, offline: bool, notify: Callable[[str], None]) -> None:
        self._offline = offline
        self._notify = notify
        self.probabilities = lru_cache(maxsize=1024)(self._probabilities)

    def _probabilities(self, text: str) -> dict[str, float]:
        embedder, weights = self._models
        logits = kind_logits(weights, sentence_features(embedder, [text]))[0]
        return dict(zip(KINDS, logits.softmax(-1).tolist(), strict=True))

    @cached_property
    def _models(self) -> tuple[Embedder, dict[str, Tensor]]:
        embedder = load_embedder(SENTENCE_MODEL, "cpu", offline=self._offline, notify=self._notify)
        return embedder, load_file(SHIPPED_CLASSIFIER)
