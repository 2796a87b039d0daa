"""A nearly free first choice among search hits, which also sees that "siblings" is close to "sisters".

Each word of the query is matched with its closest word in the passage, by the embedding model's word table alone.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from longcheck.records import Passage
from longcheck.text.terms import located_terms

_RANK_PENALTY = 0.02
_WORDS_KEPT = 30_000


class WordTable(Protocol):
    def word(self, word: str) -> tuple[NDArray[np.float32], float]:
        """The word's unit vector, and how rare it is."""


class Shortlist:
    def __init__(self, table: WordTable) -> None:
        self._word = lru_cache(_WORDS_KEPT)(table.word)

    def best(self, query: str, hits: Sequence[Passage], size: int) -> list[Passage]:
        wanted = _words(query)
        if len(hits) <= size or not wanted:
            return list(hits[:size])
        vectors, rarities = map(np.array, zip(*map(self._word, wanted.values()), strict=True))
        weights = rarities / rarities.sum()
        scores = []
        for rank, passage in enumerate(hits):
            offered = _words(f"{passage.title}\n{passage.heading}\n{passage.text}")
            closest = np.array([term in offered for term in wanted], dtype=np.float32)
            if offered:
                table = np.array([self._word(word)[0] for word in offered.values()])
                closest = np.maximum(closest, (table @ vectors.T).max(0))
            scores.append(closest @ weights - _RANK_PENALTY * np.log1p(rank))
        return [hits[at] for at in np.argsort(-np.array(scores), kind="stable")[:size]]


@lru_cache(maxsize=2048)
def _words(text: str) -> dict[str, str]:
    return {term: text[start:end].lower() for term, (start, end) in located_terms(text)}
