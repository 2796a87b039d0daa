"""How a passage is put to the encoders, so that it can be understood away from its page."""

import re
from collections.abc import Sequence

from longcheck.evidence.guards import is_plain_statement
from longcheck.records import Passage
from longcheck.text.terms import terms
from longcheck.text.values import compare_values, respell

_LEANS_BACK = re.compile(
    r"^\W*(?:[\w,]+ ){0,5}?(?:he|she|it|they|his|her|its|their|this|these)\b"
    r"|^(?:That|Those|Both|Such|There|However|But|Instead|Also|Yes|No)\b"
    r"|^The [a-z]+ (?:[a-z]+ed|is|was|has|had|also)\b",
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


def for_entailment(claim: str, passages: Sequence[Passage], *, widened: bool = False) -> str:
    """One premise from one passage or several, page by page.

    `widened` adds the first passage's neighbouring sentences, if they hold words of the claim that no passage does.
    """
    missing = unshown_terms(claim, passages)
    pages: dict[str, list[Passage]] = {}
    for passage in passages:
        pages.setdefault(passage.url, []).append(passage)
    parts = []
    for same_page in pages.values():
        sentences = []
        for passage in same_page:
            widens = widened and passage is passages[0]
            before = _neighbour(passage, passage.before, missing) if widens else ""
            after = _neighbour(passage, passage.after, missing) if widens else ""
            sentences += [before or _antecedent(claim, passage), body_of(passage), after]
        body = " ".join(respell(text, compare_values(claim, text)) for text in dict.fromkeys(sentences) if text)
        parts.append(_under_title(same_page[0], body))
    return " ".join(parts)


def unshown_terms(claim: str, passages: Sequence[Passage]) -> set[str]:
    """The claim's terms that none of the passages holds, under its title and heading."""
    return set(terms(claim)) - set(terms(" ".join(f"{each.title} {each.heading} {each.text}" for each in passages)))


def surroundings(passage: Passage) -> str:
    """The text of the passage's context node."""
    return " ".join(filter(None, (passage.heading, passage.before, passage.after)))


def _antecedent(claim: str, passage: Passage) -> str:
    """The sentence before, if the passage leans on it and it holds words of the claim that are otherwise missing."""
    if not _LEANS_BACK.search(passage.text):
        return ""
    return _neighbour(passage, passage.before, unshown_terms(claim, [passage]))


def _neighbour(passage: Passage, text: str, missing: set[str]) -> str:
    """Another table row would only lend its values to this one."""
    return text if not passage.cells and missing & set(terms(text)) and is_plain_statement(text) else ""


def _under_title(passage: Passage, body: str) -> str:
    known = set(terms(body))
    labels = [" ".join(label.split()[:_TITLE_WORDS]) for label in dict.fromkeys((passage.title, passage.heading))]
    return " ".join([*(f"{label.rstrip('.')}." for label in labels if set(terms(label)) - known), body])
