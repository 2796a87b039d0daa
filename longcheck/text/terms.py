"""The words by which texts are matched, with spelling, accents and inflection folded away."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from longcheck.records import Span
from longcheck.text.numbers import NUMERAL

STOP_WORDS = frozenset(
    "a an the and or but of in on at to for by with from as into about than then that this these those which who whom "
    "whose what when where is are was were be been being am has have had having do does did it its he him his she her "
    "they them their we our you your i s t also there such can could will would may might".split()
)

_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_WORD = re.compile(rf"(?P<unspaced>[{_UNSPACED}]+)|{NUMERAL}|(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f])+")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_WRITTEN_WORD = re.compile(rf"[{_UNSPACED}]|[$€£¥]?[^\W{_UNSPACED}]+(?:[.,:'’-][^\W{_UNSPACED}]+)*%?")
_LONGEST_WORD, _LONGEST_KEPT = 40, 1500
_STEMMER = (
    TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()
)  # fmt: skip


def terms(text: str) -> list[str]:
    return [term for term, _ in located_terms(text)]


def located_terms(text: str) -> Sequence[tuple[str, Span]]:
    """Each term with the place of its word. Chinese has no spaces, so it is matched by pairs of characters."""
    return (_recently_located if len(text) < _LONGEST_KEPT else _located)(text)


def _located(text: str) -> tuple[tuple[str, Span], ...]:
    found = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        if match.lastgroup:
            spans = [(at, min(at + 2, end)) for at in range(start, max(start + 1, end - 1))]
            found += [(text[left:right], (left, right)) for left, right in spans]
        elif end - start <= _LONGEST_WORD and (term := _fold(match[0])):
            found.append((term, (start, end)))
    return tuple(found)


_recently_located = lru_cache(maxsize=1024)(_located)


def is_unspaced(text: str) -> bool:
    """Whether it holds Chinese or Japanese writing."""
    return bool(_HAS_UNSPACED.search(text))


def written_words(text: str) -> list[Span]:
    """Where each word stands, small ones too. In Chinese that is each character."""
    return [word.span() for word in _WRITTEN_WORD.finditer(text)]


def prefix_of(word: str) -> str:
    """What stands for a word in any language: the stemmer knows only English."""
    return word if word.isdigit() or len(word) == 1 else word.casefold()[:4]


@lru_cache(maxsize=200_000)
def _fold(word: str) -> str:
    plain = unicodedata.normalize("NFKC", word).casefold().replace(",", "")
    return "" if plain in STOP_WORDS else "".join(_STEMMER.analyze(plain))
