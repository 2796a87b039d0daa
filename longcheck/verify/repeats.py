"""Telling when a query, or what it found, only repeats an earlier one."""

from collections.abc import Sequence
from typing import Protocol

from torch import Tensor

from longcheck.text.language import language_of
from longcheck.text.terms import terms

SIMILARITY = 0.9


class SentenceEncoder(Protocol):
    def embed(self, texts: Sequence[str]) -> Tensor: ...


class Repeats:
    def __init__(self, embedder: SentenceEncoder) -> None:
        self._embedder = embedder

    def of(self, text: str, earlier: Sequence[str]) -> bool:
        if not earlier:
            return False
        if any(set(terms(text)) == set(terms(other)) for other in earlier):
            return True
        vectors = self._embedder.embed([text, *earlier])
        # To an English encoder, any two Chinese texts look alike. Asked last, since telling can load a model.
        return bool((vectors[1:] @ vectors[0]).max() > SIMILARITY) and language_of(text) == "en"
