"""A correction from an excerpt, if its passage is on the claim's own subject."""

from longcheck.evidence.features import names_in
from longcheck.evidence.nodes import EvidenceNode
from longcheck.evidence.premises import body_of, terms_of
from longcheck.evidence.quotes import doubted_words
from longcheck.records import Difference, Passage
from longcheck.text.terms import terms
from longcheck.text.values import correction_for


def correction_in(node: EvidenceNode) -> tuple[Passage, Difference] | None:
    claim = node.claim
    if not (found := correction_for(claim, [body_of(passage) for passage in node.excerpt])):
        return None
    claimed, right, at = found
    passage = node.excerpt[at]
    rest = f"{claim[: claimed.span[0]]} {claim[claimed.span[1] :]}"
    known = terms_of([passage]) | set(terms("" if passage.cells else passage.before))
    # The first word is capitalised whether or not it is a name.
    names = names_in(rest.partition(" ")[2])
    words = {term for term in terms(rest) if not term[0].isdigit()}
    is_on_the_subject = names <= known and 2 * len(words & known) >= len(words)
    is_doubted = any(start < claimed.span[1] and claimed.span[0] < end for start, end in doubted_words(node))
    return (passage, Difference(claimed=claimed.text, found=right.text)) if is_on_the_subject and is_doubted else None
