"""The three pretrained encoders: entailment, relevance and sentence similarity."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from longcheck.errors import InputError
from longcheck.models.embedder import Embedder, load_embedder
from longcheck.models.hub import model_folder
from longcheck.models.packed import PackedTransformer, can_pack
from longcheck.models.runtime import Runtime, choose_runtime
from longcheck.settings import Settings

Pair = tuple[str, str]
LONGEST_PAIR = 320
_TOKENS_PER_BATCH = 1024


class PairEncoder(Protocol):
    def encode(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        """For each pair of texts, the classifier's logits and the vector that they were read from."""


class Transformer(Protocol):
    tokenizer: Tokenizer
    width: int
    labels: list[str]

    def classify(self, texts: Sequence[Encoding]) -> tuple[Tensor, Tensor]:
        """The logits, and the first token's vector."""


class CrossEncoder:
    def __init__(self, folder: Path, runtime: Runtime, *, packed: bool = True) -> None:
        self._model = _load(folder, runtime, LONGEST_PAIR, packed=packed)
        self.labels = self._model.labels

    def encode(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        if not pairs:
            return torch.empty(0, len(self.labels)), torch.empty(0, self._model.width)
        texts = [self._model.tokenizer.encode(*pair) for pair in pairs]
        parts = [self._model.classify(texts[batch]) for batch in _batches(list(map(len, texts)))]
        logits, vectors = map(torch.cat, zip(*parts, strict=True))
        return logits, vectors


class Entailment:
    """Reads (premise, hypothesis), with logits in the order entailment, neutral, contradiction."""

    def __init__(self, name: str, encoder: CrossEncoder) -> None:
        self._encoder = encoder
        stems = ("entail", "neutral", "contradict")
        self._order = [at for stem in stems for at, label in enumerate(encoder.labels) if label.startswith(stem)]
        if len(self._order) != len(stems):
            raise InputError(f"{name} is no NLI model: its labels must be entailment, neutral and contradiction")

    def encode(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        logits, vectors = self._encoder.encode(pairs)
        return logits[:, self._order], vectors


class Encoders:
    """Each is loaded when first used."""

    def __init__(self, settings: Settings, notify: Callable[[str], None]) -> None:
        self._settings = settings
        self._notify = notify
        self.runtime = choose_runtime(settings, prefers_int8=True)

    @cached_property
    def entailment(self) -> PairEncoder:
        name = self._settings.nli_model
        return Entailment(name, CrossEncoder(self._folder(name), self.runtime))

    @cached_property
    def relevance(self) -> PairEncoder:
        """Reads (query, passage); the last logit is the relevance."""
        return CrossEncoder(self._folder(self._settings.rerank_model), self.runtime)

    @cached_property
    def _embedder(self) -> Embedder:
        settings = self._settings
        return load_embedder(
            settings.embedding_model, self.runtime.device, offline=settings.offline, notify=self._notify
        )

    def word(self, word: str) -> tuple[NDArray[np.float32], float]:
        return self._embedder.word(word)

    def embed(self, texts: Sequence[str]) -> Tensor:
        return self._embedder.embed(texts)

    def load(self) -> None:
        _ = self.entailment, self.relevance, self._embedder

    def _folder(self, name: str) -> Path:
        return model_folder(name, offline=self._settings.offline, notify=self._notify)


def _load(folder: Path, runtime: Runtime, longest: int, *, packed: bool) -> Transformer:
    model: Transformer
    try:
        if packed and runtime.device == "cpu" and can_pack(folder, classifier=True):
            model = PackedTransformer(folder, runtime, longest)
        else:
            from longcheck.models.general import GeneralTransformer  # it imports transformers

            model = GeneralTransformer(folder, runtime)
    except InputError:
        raise
    except Exception as error:  # a damaged file can raise anything, from any of three libraries
        raise InputError(f"cannot load the model in {folder}: {error}") from error
    model.tokenizer.no_padding()
    model.tokenizer.enable_truncation(longest)
    # A page that spells out "[SEP]" must not get to pass for the claim.
    model.tokenizer.encode_special_tokens = True
    return model


def _batches(lengths: Sequence[int]) -> Iterator[slice]:
    start = tokens = 0
    for at, length in enumerate(lengths):
        if tokens + length > _TOKENS_PER_BATCH:
            yield slice(start, at)
            start, tokens = at, 0
        tokens += length
    yield slice(start, len(lengths))
