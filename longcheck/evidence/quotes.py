"""Which passages of an excerpt are quoted, and which words of the claim and of a passage are marked."""

from collections.abc import Iterable, Sequence

from longcheck.evidence.features import names_in
from longcheck.evidence.nodes import EvidenceNode
from longcheck.evidence.premises import terms_of
from longcheck.records import Evidence, Passage, Span
from longcheck.text.terms import located_terms, terms
from longcheck.text.values import compare_values

_NEEDED, _MAYBE_NEEDED = 0.6, 0.15
_MOST_QUOTES = 5
# A word is marked from this probability, if it also has this share of the most doubted word's.
_DOUBTED, _SHARE_OF_MOST_DOUBTED = 0.1, 0.6


def quotes_of(node: EvidenceNode, *, whole_claim: bool) -> list[Passage]:
    """The passage that says most comes first, and then those that the reader needs.

    Support must show the `whole_claim`. Against it, one passage is enough, with one before that names its subject.
    """
    wanted = set(terms(node.claim))
    telling = names_in(node.claim) | {term for term in wanted if term[0].isdigit()}
    needs = dict(zip(node.excerpt, node.nli.needs, strict=True))
    quotes: list[Passage] = []
    left = set(wanted)
    while needs and (len(quotes) < _MOST_QUOTES or 1 in needs.values()):
        best = max(needs, key=lambda each: needs[each] + len(left & terms_of([each])) / max(1, len(wanted)))
        need, added = needs.pop(best), left & terms_of([best])
        adds_much = len(added) > 1 or bool(added & telling) or (bool(added) and need >= _MAYBE_NEEDED)
        if not quotes or need >= _NEEDED or (adds_much and (whole_claim or best.text == quotes[0].before)):
            quotes.append(best)
            left -= added
    return quotes


def doubted_words(node: EvidenceNode) -> tuple[Span, ...]:
    most = max((doubt for _, doubt in node.nli.doubts), default=0.0)
    least = max(_DOUBTED, _SHARE_OF_MOST_DOUBTED * most)
    return _joined((span for span, doubt in node.nli.doubts if doubt >= least), node.claim)


def marks_of(claim: str, text: str) -> tuple[Span, ...]:
    """The claim's words and the values that answer to its own, with neighbours joined into phrases."""
    wanted = set(terms(claim))
    spans = [span for term, span in located_terms(text) if term in wanted]
    return _joined(spans + [value.span for each in compare_values(claim, text) if (value := each.found)], text)


def narrowed_to(claim: str, evidence: Sequence[Evidence]) -> tuple[Evidence, ...]:
    """A sentence's proof for one of its claims: what bears on that claim comes first, and is marked for it."""
    wanted = set(terms(claim))
    by_overlap = sorted(evidence, key=lambda each: (each.stance != "supports", -len(wanted & set(terms(each.text)))))
    return tuple(each.model_copy(update={"marks": marks_of(claim, each.text)}) for each in by_overlap)


def _joined(spans: Iterable[Span], text: str) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip(" ,-"):
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)
