"""Tying the claims of one sentence to their own words in the text, and to their citations."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from longcheck.claims.draft import ADDED, Draft
from longcheck.claims.prose import Prose
from longcheck.records import Citation, Claim, Span

_WORDS = re.compile(r"[^\s,;:，；](?:.*[^\s,;:，；])?")
_ENDED = re.compile(r"[.!?。！？][\"']?$")
_CHINESE = re.compile("[\u4e00-\u9fff]")


def placed_claims(sentence: Prose, drafts: Sequence[Draft], cited: Sequence[Citation] = ()) -> list[Claim]:
    """Words that several claims share go to the first, so that the spans tell the claims apart."""
    taken: set[int] = set()
    claims = []
    for draft in drafts:
        used = _with_gaps_closed(sentence, set(draft.places) - {ADDED})
        own = used - taken
        taken |= used
        spans = _spans(sentence, own) or _spans(sentence, used) or (sentence.span,)
        citations = sentence.citations if len(drafts) == 1 else _citations(sentence, used, max(own or used, default=0))
        claims.append(Claim(text=_finished(draft.text), spans=spans, citations=(*citations, *cited)))
    return claims


def _with_gaps_closed(sentence: Prose, places: set[int]) -> set[int]:
    """Add the spaces and punctuation between a claim's words, and the rest of a word that a name replaced."""
    ordered = sorted(places)
    for before, after in pairwise(ordered):
        if 1 < after - before < 5 and not re.search(r"\W\w+\W", sentence.text[before : after + 1]):
            places.update(range(before, after))
    return places


def _spans(sentence: Prose, places: set[int]) -> tuple[Span, ...]:
    spans = []
    for _, group in groupby(enumerate(sorted(places)), key=lambda pair: pair[1] - pair[0]):
        stretch = [place for _, place in group]
        found = _WORDS.search(sentence.text, stretch[0], stretch[-1] + 1)
        if found and any(character.isalnum() for character in found[0]):
            stop = found.end() == len(sentence.text) - 1 and sentence.text[-1] in ".!。！"
            spans.append(sentence.span_of(found.start(), found.end() + stop))
    return tuple(spans)


def _citations(sentence: Prose, used: set[int], last: int) -> tuple[Citation, ...]:
    """Those within the claim's words, and the next that follow them."""
    following = next((place for place, _ in sentence.cited if place >= last), None)
    return tuple(dict.fromkeys(cited for place, cited in sentence.cited if place in used or place == following))


def _finished(text: str) -> str:
    text = re.sub(',"$', '"', text)
    if _ENDED.search(text):
        return text
    return text + ("。" if 2 * len(_CHINESE.findall(text)) > len(re.findall(r"[^\W\d]", text)) else ".")
