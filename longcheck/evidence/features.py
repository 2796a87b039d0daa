"""The numbers that a node starts with, beside the encoders' vectors. Changing them calls for new weights."""

import math
from collections.abc import Sequence

from longcheck.evidence.premises import body_of, terms_of
from longcheck.records import Passage
from longcheck.text.negation import NEGATION
from longcheck.text.terms import located_terms, terms
from longcheck.text.values import ValueComparison, compare_values

_MOST, _MUCH = 0.6, 0.35


def names_in(claim: str) -> set[str]:
    """The terms of capitalised words."""
    return {term for term, (start, _) in located_terms(claim) if claim[start].isupper()}


def match_features(claim: str, text: str, comparisons: Sequence[ValueComparison] | None = None) -> list[float]:
    """How much of the claim a text holds: its words, its names and its values. MATCH_SIZE numbers."""
    comparisons = compare_values(claim, text) if comparisons is None else comparisons
    found, names = set(terms(text)), names_in(claim)
    words = {term for term in terms(claim) if not term[0].isdigit()} - names
    outcomes = [each.outcome for each in comparisons]
    return [
        _share(words, found),
        _share(names, found),
        math.log1p(len(words - found)) / 2,
        math.log1p(len(names - found)),
        float(not names - found),
        float(bool(outcomes) and set(outcomes) == {"agrees"}),
        float("agrees" in outcomes),
        float("open" in outcomes),
        float("differs" in outcomes),
        float("missing" in outcomes),
        float(any(each.rival for each in comparisons)),
        float(bool(NEGATION.search(text))),
        math.log1p(len(found)) / 3,
    ]


def is_close(claim: str, passage: Passage) -> bool:
    """Whether a passage has most of the claim's words, or a good part of them and another value."""
    share = _share(set(terms(claim)), terms_of([passage]))
    has_another_value = any(each.outcome == "differs" for each in compare_values(claim, body_of(passage)))
    return share >= (_MUCH if has_another_value else _MOST)


def may_dispute(claim: str, passage: Passage) -> bool:
    """Whether a passage lacks a word of the claim, or differs from it in negation."""
    negations_differ = bool(NEGATION.search(claim)) != bool(NEGATION.search(passage.text))
    return negations_differ or bool(set(terms(claim)) - terms_of([passage]))


def _share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 1.0
