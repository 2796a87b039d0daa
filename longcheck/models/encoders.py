"""The three pretrained encoders: entailment, relevance and sentence similarity."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from longcheck.errors import InputError
from longcheck.models.classified import Classified
from longcheck.models.embedder import Embedder, load_embedder
from longcheck.models.hub import model_folder
from longcheck.models.packed import PackedTransformer, can_pack
from longcheck.models.reader_adapter import ReaderAdapter
from longcheck.models.runtime import Runtime, choose_runtime
from longcheck.settings import Settings

Pair = tuple[str, str]
LONGEST_PAIR, LONGEST_READING = 320, 448
"""In tokens, for the reranker and for the NLI model."""
_TOKENS_PER_BATCH = 1024


class PairOutput(NamedTuple):
    logits: Tensor
    vector: Tensor
    """What the logits were read from."""
    tokens: Tensor | None = None
    """From the reader's adapter, a row for each token: which of the two texts it is in, its span there, and a logit.

    In the first text that is for being quoted, and in the second for not being borne out.
    """


class PairEncoder(Protocol):
    def encode(self, pairs: Sequence[Pair]) -> list[PairOutput]: ...


class Transformer(Protocol):
    tokenizer: Tokenizer
    labels: list[str]

    def classify(self, texts: Sequence[Encoding]) -> Classified: ...


class CrossEncoder:
    def __init__(
        self,
        folder: Path,
        runtime: Runtime,
        *,
        longest: int = LONGEST_PAIR,
        adapter: ReaderAdapter | None = None,
        packed: bool = True,
    ) -> None:
        self._model = _load(folder, runtime, longest, adapter, packed=packed)
        self._heads = adapter.heads if adapter else None
        self.labels = self._model.labels

    def encode(self, pairs: Sequence[Pair]) -> list[PairOutput]:
        texts = [self._model.tokenizer.encode(*pair) for pair in pairs]
        return [
            PairOutput(logits, vector, self._token_rows(text, tokens))
            for batch in _batches(list(map(len, texts)))
            for text, logits, vector, tokens in zip(texts[batch], *self._model.classify(texts[batch]), strict=True)
        ]

    def _token_rows(self, text: Encoding, tokens: Tensor) -> Tensor | None:
        if self._heads is None:
            return None
        doubts, quotes = torch.nn.functional.linear(tokens.float(), *self._heads).T
        sides = torch.tensor([-1 if side is None else side for side in text.sequence_ids])
        return torch.column_stack([sides, torch.tensor(text.offsets), doubts.where(sides == 1, quotes)])


class Entailment:
    """Reads (premise, hypothesis), with logits in the order entailment, neutral, contradiction."""

    def __init__(self, name: str, encoder: CrossEncoder) -> None:
        self._encoder = encoder
        self._order = stance_order(name, encoder.labels)

    def encode(self, pairs: Sequence[Pair]) -> list[PairOutput]:
        return [each._replace(logits=each.logits[self._order]) for each in self._encoder.encode(pairs)]


def stance_order(name: str, labels: Sequence[str]) -> list[int]:
    stems = ("entail", "neutral", "contradict")
    order = [at for stem in stems for at, label in enumerate(labels) if label.startswith(stem)]
    if len(order) != len(stems):
        raise InputError(f"{name} is no NLI model: its labels must be entailment, neutral and contradiction")
    return order


def prepare_tokenizer(tokenizer: Tokenizer, longest: int) -> None:
    tokenizer.no_padding()
    tokenizer.enable_truncation(longest)
    # A page that spells out "[SEP]" must not get to pass for the claim.
    tokenizer.encode_special_tokens = True


class Encoders:
    """Each is loaded when first used."""

    def __init__(self, settings: Settings, notify: Callable[[str], None], adapter: ReaderAdapter | None = None) -> None:
        self._adapter = adapter
        self._settings = settings
        self._notify = notify
        self.runtime = choose_runtime(settings, prefers_int8=True)

    @cached_property
    def entailment(self) -> PairEncoder:
        name = self._settings.nli_model
        encoder = CrossEncoder(self._folder(name), self.runtime, longest=LONGEST_READING, adapter=self._adapter)
        return Entailment(name, encoder)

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


def _load(folder: Path, runtime: Runtime, longest: int, adapter: ReaderAdapter | None, *, packed: bool) -> Transformer:
    model: Transformer
    try:
        if packed and runtime.device == "cpu" and can_pack(folder, classifier=True):
            model = PackedTransformer(folder, runtime, longest, adapter)
        else:
            from longcheck.models.general import GeneralTransformer  # it imports transformers

            model = GeneralTransformer(folder, runtime, adapter)
    except InputError:
        raise
    except Exception as error:  # a damaged file can raise anything, from any of three libraries
        raise InputError(f"cannot load the model in {folder}: {error}") from error
    prepare_tokenizer(model.tokenizer, longest)
    return model


def _batches(lengths: Sequence[int]) -> Iterator[slice]:
    start = tokens = 0
    for at, length in enumerate(lengths):
        if tokens and tokens + length > _TOKENS_PER_BATCH:
            yield slice(start, at)
            start, tokens = at, 0
        tokens += length
    if lengths:
        yield slice(start, len(lengths))
