"""Clauses side by side: "A rose, but B fell" and "A rose; B fell"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.scope import (
    CONDITIONS,
    HEDGES,
    REPORTING,
    attribution,
    has_trailing_scope,
    is_negated,
    is_quantified,
    leans_back,
    opening,
)
from longcheck.claims.syntax import SUBJECTS, Parsed, child, children, has_any, is_finite, is_past, is_plural
from longcheck.claims.vocabulary import ATTRIBUTES, words

if TYPE_CHECKING:
    from spacy.tokens import Token

_RELATIONAL = ATTRIBUTES | words("day rest cause amount result effect reason level percentage average risk")
_PARTITIVES = words("some many most several one all")
_CONTRASTS = ("while", "whereas", "although", "though")


def split_semicolon(parsed: Parsed) -> list[Draft]:
    marks = [token for token in parsed.doc if token.text == ";" and not parsed.is_enclosed(token)]
    if not marks:
        return []
    before = parsed.doc[: marks[0].i]
    if has_any(before, REPORTING | CONDITIONS | {":"}) or _leans_back(parsed, marks[0].i + 1):
        return []
    return [parsed.cut(0, marks[0].i), parsed.cut(marks[0].i + 1)]


def split_coordinated(parsed: Parsed) -> list[Draft]:
    second = next((verb for verb in children(parsed.root, "conj") if child(verb, *SUBJECTS)), None)
    if second is None or not is_finite(second) or has_trailing_scope(parsed):
        return []
    start = second.left_edge.i
    link = parsed.doc[start - 1]
    if link.lower_ not in ("and", "but", "yet") or parsed.is_enclosed(link) or _leans_back(parsed, start):
        return []
    first = parsed.doc[parsed.root.i : link.i]
    after_comma = parsed.follows_comma(link)
    # "She said that A and B": the parser cannot tell whether she said B.
    embeds = any(token.dep_ == "ccomp" for token in first) or has_any([parsed.root], REPORTING)
    if embeds and not (after_comma and link.lower_ == "but"):
        return []
    if not after_comma and (is_negated(first) or any(is_finite(token) and token.dep_ != "aux" for token in first[1:])):
        return []
    lead = opening(parsed)
    if not has_any(parsed.doc[: parsed.subject.left_edge.i if parsed.subject else 0], CONDITIONS | REPORTING | HEDGES):
        own_opening = parsed.doc[start].dep_ in ("prep", "mark", "advmod")
        lead = Draft.added("") if own_opening else lead
    return [parsed.cut(0, link.i), joined(lead, parsed.cut(start))]


def split_contrast(parsed: Parsed) -> list[Draft]:
    """ "A, whereas B" and "Although A, B" assert both. Without its comma, "while" speaks of time."""
    if has_trailing_scope(parsed) or child(parsed.root, "ccomp") or has_any(parsed.doc, CONDITIONS):
        return []
    for verb in children(parsed.root, "advcl"):
        mark, end = verb.left_edge, verb.right_edge.i + 1
        if mark.lower_ not in _CONTRASTS or not _stands_alone(verb) or parsed.is_enclosed(mark):
            continue
        if mark.i == 0 and parsed.cut(end, end + 1).text == "," and not _tells_time(mark, verb):
            if not _leans_back(parsed, end + 1) and parsed.doc[1].pos_ != "PRON":
                return [parsed.cut(1, end), parsed.cut(end + 1)]
        elif end == len(parsed.doc) and parsed.follows_comma(mark) and not _leans_back(parsed, mark.i + 1):
            lead = opening(parsed) or attribution(parsed, mark.i)
            return [parsed.cut(0, mark.i), joined(lead, parsed.cut(mark.i + 1))]
    return []


def _tells_time(mark: Token, verb: Token) -> bool:
    return mark.lower_ == "while" and (verb.tag_ == "VBG" or is_past(verb))


def _stands_alone(verb: Token) -> bool:
    return child(verb, *SUBJECTS) is not None and is_finite(verb) and any(True for _ in verb.rights)


def _is_elliptical(parsed: Parsed, start: int) -> bool:
    """ "Flu is common, but the death rate is low" speaks of the death rate of flu; "and that …" goes on a report."""
    subject = next((token for token in parsed.doc[start:] if token.dep_ in SUBJECTS), None)
    if subject is None or parsed.doc[start].lower_ == "that":
        return True
    if subject.lower_ in _PARTITIVES and not child(subject, "prep"):
        return True
    named = any(token.pos_ == "PROPN" for token in subject.subtree)
    return subject.lemma_ in _RELATIONAL and subject.left_edge.lower_ == "the" and not named


def _can_be_named(parsed: Parsed, *, plural: bool) -> bool:
    """Whether the first subject is what a pronoun opening the next clause stands for."""
    subject = parsed.subject
    if subject is None or subject.dep_ == "expl" or is_quantified(subject) or child(subject, "prep", "relcl", "acl"):
        return False
    return is_plural(subject) == plural and subject.left_edge.lower_ not in ("a", "an", "some", "many")


def _leans_back(parsed: Parsed, start: int) -> bool:
    """A pronoun that opens the clause can be resolved later; any other needs the clause before."""
    rest = parsed.doc[start + (parsed.cut(start, start + 1).text == "it") :]
    first = parsed.cut(start, start + 1).text
    opens_with_pronoun = first in ("it", "they", "its", "their")
    if opens_with_pronoun and not _can_be_named(parsed, plural=first.startswith("the")):
        return True
    return (
        _is_elliptical(parsed, start)
        or leans_back(rest)
        or (not opens_with_pronoun and any(token.lower_ in ("its", "they") for token in rest))
    )
