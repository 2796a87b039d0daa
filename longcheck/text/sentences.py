"""Sentence boundaries by punctuation alone: quick enough to index a large collection, for English and Chinese."""

import re

from longcheck.records import Span

_CLOSERS = "\"'”’)\\]»"
_END = re.compile(
    rf"[。！？]{{1,8}}[」』）{_CLOSERS}]{{0,4}}"
    rf"|[.!?]{{1,8}}[{_CLOSERS}]{{0,4}}(?:\[\w{{1,3}}\]){{0,8}}(?=\s{{1,8}}[^\sa-z,;])"
    r"|(?<=[\u4e00-\u9fff])[!?]"
)
_LAST_WORD = re.compile(r"[\w.]+$")
_NEXT_WORD = re.compile(r"\s*(\w*)")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,2}\.)*[A-Za-z]")
_NEVER_LAST = frozenset(
    "mr mrs ms dr prof rev hon gen col lt sgt capt cmdr sen rep gov pres mt vs v e.g i.e cf".split()
)
_BEFORE_A_NUMBER = frozenset(
    "no nos vol pp fig figs art ch sec ca approx est al jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
_SOMETIMES_LAST = frozenset("st ft jr sr inc ltd co corp bros etc ave blvd dept univ".split())
_OPENERS = frozenset(
    "A An The He She It They We I You This That These Those There His Her Its Their In On At For After Before "
    "However But As By If When While Some Many Most Since During Although Today".split()
)


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence lies, without the white space around it."""
    ends = [match.end() for match in _END.finditer(text) if not _is_abbreviation(text, match)]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(stripped)))
    return spans


def _is_abbreviation(text: str, stop: re.Match[str]) -> bool:
    if stop[0] != "." or not (found := _LAST_WORD.search(text, max(0, stop.start() - 12), stop.start())):
        return False
    word = found[0]
    following = match[1] if (match := _NEXT_WORD.match(text, stop.end())) else ""
    if word.lower() in _NEVER_LAST and word != "V":
        return True
    if word.lower() in _BEFORE_A_NUMBER:
        return following[:1].isdigit() or (word == "al" and not following)  # "et al. (1998)"
    if word.lower() in _SOMETIMES_LAST or _INITIALS.fullmatch(word):
        # "the U.S. Navy" goes on, "in the U.S. It has" does not, and "J. A. Rogers" has an initial, not an article.
        return following not in _OPENERS or text.startswith(".", stop.end() + 1 + len(following))
    return False
