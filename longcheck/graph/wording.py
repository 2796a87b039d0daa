"""How a passage is put to the encoders, so that it can be understood away from its page."""

import re
from collections.abc import Sequence
from itertools import groupby

from longcheck.graph.values import compare_values, respell
from longcheck.records import Passage
from longcheck.search.terms import terms

_LEANS_BACK = re.compile(
    r"^\W*(?:[\w,]+ ){0,5}?(?:he|she|it|they|his|her|its|their|this|these)\b"
    r"|^(?:That|Those|Both|Such|There|However|But|Instead|Also|Yes|No)\b|^The [a-z]+ (?:[a-z]+ed|is|was|has|had|also)\b",
    re.IGNORECASE,
)
_TITLE_WORDS = 12


def body_of(passage: Passage) -> str:
    """A table row reads as a sentence, since the encoders have not met tables."""
    if not passage.cells:
        return passage.text
    return "; ".join(f"{header}: {value}" if header else value for header, value in passage.cells if value) + "."


def for_relevance(passage: Passage) -> str:
    return _under_title(passage, body_of(passage))


def for_entailment(claim: str, passages: Sequence[Passage]) -> str:
    """One premise from one passage or several, page by page."""
    pages = list(dict.fromkeys(passage.url for passage in passages))
    parts = []
    for _, group in groupby(sorted(passages, key=lambda p: pages.index(p.url)), key=lambda p: p.url):
        same_page = list(group)
        sentences = [text for passage in same_page for text in (_antecedent(claim, passage), body_of(passage)) if text]
        body = " ".join(respell(text, compare_values(claim, text)) for text in dict.fromkeys(sentences))
        parts.append(_under_title(same_page[0], body))
    return " ".join(parts)


def surroundings(passage: Passage) -> str:
    """The text of the passage's context node."""
    return " ".join(filter(None, (passage.heading, passage.before, passage.after)))


def _antecedent(claim: str, passage: Passage) -> str:
    """The sentence before, if the passage leans on it and it holds words of the claim that are otherwise missing."""
    if passage.cells or not _LEANS_BACK.search(passage.text):
        return ""
    missing = set(terms(claim)) - set(terms(f"{passage.title} {passage.heading} {passage.text}"))
    return passage.before if missing & set(terms(passage.before)) else ""


def _under_title(passage: Passage, body: str) -> str:
    known = set(terms(body))
    labels = [" ".join(label.split()[:_TITLE_WORDS]) for label in dict.fromkeys((passage.title, passage.heading))]
    return " ".join([*(f"{label.rstrip('.')}." for label in labels if set(terms(label)) - known), body])
