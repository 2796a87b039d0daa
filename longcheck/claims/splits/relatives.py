"""Relative clauses: "The dam, which opened in 1928, leaks" and "Acme is a Danish firm that makes pumps"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.asides import Aside, aside_at
from longcheck.claims.splits.scope import (
    HEDGES,
    has_trailing_scope,
    is_negated,
    is_quantified,
    leans_back,
    shared_subject,
)
from longcheck.claims.syntax import AUXILIARIES, SUBJECTS, Parsed, child, children, has_any
from longcheck.claims.vocabulary import words

if TYPE_CHECKING:
    from spacy.tokens import Token

# After these, "which" usually stands for the whole clause before it.
_CONSEQUENCES = words(
    "mean make lead cause allow help result explain enable give suggest create leave prompt reduce increase bring force"
    " show indicate imply put surprise contribute affect prevent improve mark spark trigger end take require happen"
)
_NOT_LITERAL = words("former fictional fictitious alleged supposed mythical legendary hypothetical proposed would-be")


def split_relative(parsed: Parsed) -> list[Draft]:
    for verb in parsed.doc:
        aside = aside_at(parsed, verb) if verb.dep_ == "relcl" else None
        claim = aside and _as_claim(aside, verb)
        if aside and claim:
            return [aside.rest(), claim]
    return []


def _as_claim(aside: Aside, verb: Token) -> Draft | None:
    parsed, anchor = aside.parsed, aside.anchor
    pronoun = parsed.doc[aside.start]
    clause = parsed.cut(aside.start + 1, aside.end)
    if leans_back(parsed.doc[aside.start + 1 : aside.end]):
        return None
    after_verb = anchor.i > parsed.root.i
    if after_verb and any(other.dep_ == "conj" and other.head == verb for other in verb.children):
        return None  # the second verb may be the main subject's
    if pronoun.lower_ == "whose":
        return aside.claim(aside.about + "'s", clause)
    if pronoun.lower_ == "where" and anchor.ent_type_ in ("GPE", "ORG", "FAC", "LOC") and anchor.dep_ == "pobj":
        place = joined(anchor.head.lower_ if anchor.head.lower_ in ("in", "at", "on") else "in", aside.about)
        return aside.claim(place + ",", clause) if aside.closes_sentence else None
    if pronoun.lower_ in ("which", "whom") and pronoun.dep_ == "dobj" and pronoun.head == verb and not after_verb:
        plain = not child(verb, "prt", "xcomp", "ccomp", "conj", "dative")
        return (
            aside.claim(parsed.cut(aside.start + 1, verb.i + 1), aside.about, parsed.cut(verb.i + 1, aside.end))
            if plain
            else None
        )
    return (
        _with_anchor_as_subject(aside, verb)
        if pronoun.lower_ in ("who", "which") and pronoun.dep_ in SUBJECTS
        else None
    )


def _with_anchor_as_subject(aside: Aside, verb: Token) -> Draft | None:
    parsed, anchor = aside.parsed, aside.anchor
    after_verb = anchor.i > parsed.root.i
    if (
        parsed.doc[aside.start].lower_ == "which"
        and after_verb
        and (verb.lemma_ in _CONSEQUENCES or _comments_on_clause(anchor, verb))
    ):
        return None
    number = (child(verb, *AUXILIARIES) or verb).tag_
    if (number, anchor.tag_) in (("VBZ", "NNS"), ("VBP", "NN"), ("VBP", "NNP")):
        return None
    return aside.claim(aside.about, parsed.cut(aside.start + 1, aside.end))


def _comments_on_clause(anchor: Token, verb: Token) -> bool:
    """ "Left Paris, which was a mistake" is not about Paris."""
    if anchor.ent_type_ in ("DATE", "TIME", "MONEY", "QUANTITY", "PERSON"):
        return anchor.ent_type_ != "PERSON" or verb.tag_ == "VBD"
    return verb.lemma_ == "be" and (verb.tag_ == "VBD" or child(verb, "advcl", "ccomp", "acomp") is not None)


def split_predicate(parsed: Parsed) -> list[Draft]:
    """What is said of "a firm" in "Acme is a Danish firm that …" is said of Acme."""
    noun = predicate_noun(parsed)
    verb = noun and child(noun, "relcl")
    if noun is None or verb is None or parsed.subject is None or verb.right_edge.i != len(parsed.doc) - 1:
        return []
    pronoun = verb.left_edge
    if pronoun.lower_ not in ("who", "that", "which") or pronoun.dep_ not in SUBJECTS:
        return []
    between = parsed.doc[noun.i + 1 : pronoun.i]
    if pronoun.lower_ != "who" and any(token.text != "," for token in between):
        return []  # "a city on a river that floods"
    if any(token.pos_ in ("ADP", "VERB") for token in between) or leans_back(parsed.doc[pronoun.i + 1 :]):
        return []
    return [parsed.cut(0, pronoun.i), joined(shared_subject(parsed, parsed.subject), parsed.cut(pronoun.i + 1))]


def predicate_noun(parsed: Parsed) -> Token | None:
    """The noun of a plain "NAME is a … noun", when it says enough to be a claim alone."""
    root, subject = parsed.root, parsed.subject
    noun = child(root, "attr")
    if root.lemma_ != "be" or noun is None or subject is None or child(root, "conj", "aux"):
        return None
    if (
        subject.tag_ not in ("NN", "NNP", "NNPS", "PRP", "NUM", "CD")
        or child(subject, "conj")
        or subject.lower_ == "they"
    ):
        return None
    before = parsed.doc[: noun.i]
    if is_negated(before) or is_quantified(subject) or has_any(before, HEDGES | _NOT_LITERAL):
        return None
    if (
        noun.left_edge.lower_ not in ("a", "an")
        or has_trailing_scope(parsed)
        or subject.left_edge.lower_ in ("a", "an")
    ):
        return None
    named = subject.lower_ in ("he", "she") or (subject.pos_ == "PROPN" and (subject.ent_type_ or subject.i))
    specific = child(noun, "compound", "conj") or any(word.is_title for word in children(noun, "amod"))
    return noun if named or specific else None
