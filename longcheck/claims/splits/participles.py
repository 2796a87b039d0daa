"""Participial clauses: "Built in 1902, the pier …", "The pier, built in 1902, …" and "is a film directed by …"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.asides import aside_at
from longcheck.claims.splits.relatives import predicate_noun
from longcheck.claims.splits.scope import (
    HEDGES,
    REPORTING,
    has_trailing_scope,
    is_negated,
    is_quantified,
    leans_back,
    shared_subject,
)
from longcheck.claims.syntax import Parsed, be, child, children, conjuncts, has_any, is_past
from longcheck.claims.vocabulary import EVENTS, STATES, words

if TYPE_CHECKING:
    from spacy.tokens import Token

_TENSED = {
    "standing": ("stands", "stand", "stood"),
    "rising": ("rises", "rise", "rose"),
    "lying": ("lies", "lie", "lay"),
    "spanning": ("spans", "span", "spanned"),
    "covering": ("covers", "cover", "covered"),
    "measuring": ("measures", "measure", "measured"),
    "weighing": ("weighs", "weigh", "weighed"),
    "stretching": ("stretches", "stretch", "stretched"),
    "employing": ("employs", "employ", "employed"),
    "starring": ("stars", "star", "starred"),
    "featuring": ("features", "feature", "featured"),
}
# After the main clause, these tell what its subject did; the others tell what the whole event did.
_OUTCOMES = {"becoming": "became", "winning": "won", "scoring": "scored", "grossing": "grossed", "serving": "served"}
_HARMS = {"killing": "killed", "injuring": "injured", "destroying": "destroyed", "displacing": "displaced"}
_DISASTERS = words("earthquake quake storm hurricane typhoon cyclone tornado tsunami flood fire eruption explosion")


def split_fronted(parsed: Parsed) -> list[Draft]:
    subject = parsed.subject
    if subject is None or subject.dep_ == "expl" or is_quantified(subject) or has_trailing_scope(parsed):
        return []
    start = subject.left_edge.i
    if start < 3 or parsed.doc[start - 1].text != "," or subject.left_edge.lower_ in ("a", "an"):
        return []
    if any(token.dep_ in ("nsubj", "nsubjpass") for token in parsed.doc[:start]) or child(subject, "poss"):
        return []  # "Born in Ulm, his father …" dangles
    predicate = tensed(parsed, 0, start - 1, subject)
    named = parsed.cut(start, subject.right_edge.i + 1).trimmed()
    return [joined(named, predicate), parsed.cut(start)] if predicate else []


def split_inserted(parsed: Parsed) -> list[Draft]:
    for verb in parsed.doc:
        aside = aside_at(parsed, verb) if verb.dep_ == "acl" else None
        predicate = aside and tensed(parsed, aside.start, aside.end, aside.anchor)
        if aside and predicate:
            return [aside.rest(), aside.claim(aside.about, predicate)]
    return []


def split_trailing(parsed: Parsed) -> list[Draft]:
    subject, root = parsed.subject, parsed.root
    if subject is None or is_quantified(subject) or has_trailing_scope(parsed) or not is_past(root):
        return []
    forms = _OUTCOMES | (_HARMS if subject.lower_ in _DISASTERS else {})
    verb = next((verb for verb in children(root, "advcl") if verb.lower_ in forms), None)
    if verb is None or not parsed.follows_comma(verb) or verb.right_edge.i != len(parsed.doc) - 1:
        return []
    if is_negated(parsed.doc) or has_any(parsed.doc, HEDGES | REPORTING) or leans_back(parsed.doc[verb.i :]):
        return []
    others = [forms.get(other.lower_) for other in conjuncts(verb)]
    if None in others or subject.left_edge.lower_ in ("a", "an"):
        return []
    predicate = parsed.draft
    for other in reversed(conjuncts(verb)):
        predicate = predicate.replaced(other.idx, other.idx + len(other), forms[other.lower_])
    return [parsed.cut(0, verb.i), joined(shared_subject(parsed, subject), predicate[verb.idx :])]


def split_reduced(parsed: Parsed) -> list[Draft]:
    noun, subject = predicate_noun(parsed), parsed.subject
    verb = noun and child(noun, "acl")
    if noun is None or verb is None or subject is None:
        return []
    if verb.left_edge.i != noun.i + 1 or verb.right_edge.i != len(parsed.doc) - 1:
        return []
    predicate = tensed(parsed, noun.i + 1, len(parsed.doc), subject)
    return [parsed.cut(0, noun.i + 1), joined(shared_subject(parsed, subject), predicate)] if predicate else []


def tensed(parsed: Parsed, start: int, end: int, noun: Token) -> Draft | None:
    """The clause with a tensed verb. Only listed verbs qualify: others may hide a condition, as "Taken daily," does."""
    verb = next((token for token in parsed.doc[start:end] if token.pos_ != "ADV"), None)
    if verb is None or verb.i + 1 >= end or (not start and parsed.doc[:2].text == "Based on"):
        return None  # "Based on the reviews," gives the writer's grounds
    plural, past = noun.tag_ == "NNS" or noun.lower_ == "they", is_past(parsed.root)
    phrase = parsed.cut(start, end).lowered()
    if verb.lower_ in EVENTS or verb.lower_ in STATES:
        habitual = plural and noun.left_edge.lower_ != "the" and not past
        return joined(be(plural=plural, past=past or (verb.lower_ in EVENTS and not habitual)), phrase)
    if verb.lower_ in _TENSED and verb.i == start:
        return phrase.replaced(0, len(verb), _TENSED[verb.lower_][2 if past else plural])
    return None
