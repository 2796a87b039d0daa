"""A nearly free first choice among search hits, which also sees that "siblings" is close to "sisters".

Each word of the query is matched with its closest word in the passage, by the embedding model's word table alone.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from longcheck.evidence.premises import body_of
from longcheck.records import Passage
from longcheck.text.language import is_latin
from longcheck.text.terms import located_terms

_RANK_PENALTY = 0.02
_WORDS_KEPT = 30_000
_RARE_WORD = "quincunx"


class WordTable(Protocol):
    def word(self, word: str) -> tuple[NDArray[np.float32], float]:
        """The word's unit vector, and how rare it is."""


class Shortlist:
    def __init__(self, table: WordTable) -> None:
        self._table = table
        self._word = lru_cache(_WORDS_KEPT)(self._look_up)

    def _look_up(self, word: str) -> tuple[NDArray[np.float32], float]:
        """To an English table all words of another script look alike, so those match only themselves."""
        if is_latin(word):
            return self._table.word(word)
        vector, rarity = self._word(_RARE_WORD)
        return np.zeros_like(vector), rarity

    def best(self, query: str, hits: Sequence[Passage], size: int) -> list[Passage]:
        return list(hits) if len(hits) <= size else self.ranked(query, hits, _RANK_PENALTY)[:size]

    def ranked(self, query: str, hits: Sequence[Passage], rank_penalty: float = 0.0) -> list[Passage]:
        closest, weights = self.matches(query, [f"{hit.title}\n{hit.heading}\n{body_of(hit)}" for hit in hits])
        scores = closest @ weights / max(1, weights.sum()) - rank_penalty * np.log1p(np.arange(len(hits)))
        return [hits[at] for at in np.argsort(-scores, kind="stable")]

    def matches(self, query: str, texts: Sequence[str]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """How close each text comes to each of the query's terms (text, term), and how rare each term is."""
        wanted = _words(query)
        closest = np.zeros((len(texts), len(wanted)), dtype=np.float32)
        if not wanted:
            return closest, np.zeros(0, dtype=np.float32)
        vectors, rarities = map(np.array, zip(*map(self._word, wanted.values()), strict=True))
        for row, offered in zip(closest, map(_words, texts), strict=True):
            if offered:
                table = np.array([self._word(word)[0] for word in offered.values()])
                row[:] = np.maximum([term in offered for term in wanted], (table @ vectors.T).max(0))
        return closest, rarities


@lru_cache(maxsize=2048)
def _words(text: str) -> dict[str, str]:
    return {term: text[start:end].lower() for term, (start, end) in located_terms(text)}
