"""Spotting a web page that only repeats the checked text, and so is no evidence for it."""

import re

from longcheck.records import ParsedPage
from longcheck.text.sentences import sentence_spans
from longcheck.text.terms import terms

_RUN_LENGTH = 3
_MOST = 0.6
# One sentence, or a few words, may well stand word for word in an honest source.
_FEWEST_SENTENCES = 2
_FEWEST_RUNS = 8
_ADDRESSES_AND_MARKERS = re.compile(r"https?://\S+|\[\^?\d+\^?\]")


class CopyFinder:
    def __init__(self, text: str) -> None:
        prose = _ADDRESSES_AND_MARKERS.sub(" ", text)
        self._sentences = [_runs_of(prose[start:end]) for start, end in sentence_spans(prose)]
        self._runs = _runs_of(prose)

    def is_copy(self, page: ParsedPage) -> bool:
        """Whether the page holds most of the text, or is mostly made of it."""
        runs = _runs_of(_ADDRESSES_AND_MARKERS.sub(" ", "\n".join(each.text for each in page.paragraphs)))
        if len(runs & self._runs) < max(_FEWEST_RUNS, _MOST * min(len(runs), len(self._runs))):
            return False
        return sum(len(each & runs) > _MOST * len(each) for each in self._sentences) >= _FEWEST_SENTENCES


def _runs_of(text: str) -> set[tuple[str, ...]]:
    words = terms(text)
    return set(zip(*(words[start:] for start in range(_RUN_LENGTH)), strict=False))
