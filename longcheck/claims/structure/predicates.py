"""Fragments that lack only a subject: "Won two prizes", "Released in 1991", "a text editor"."""

from longcheck.claims.draft import Draft, joined
from longcheck.claims.syntax import Grammar, be
from longcheck.claims.vocabulary import EVENTS, STATES


def with_subject(subject: Draft, fragment: Draft, grammar: Grammar, *, plural: bool = False) -> Draft | None:
    """The two as one sentence; None unless the fragment clearly opens with its verb or an article."""
    predicate = fragment.lowered()
    first, *rest = predicate.text.split()
    if not rest or fragment.text.istitle():
        return None
    if first in EVENTS | STATES and (
        rest[0] in ("in", "on", "by", "at", "as", "for", "near", "after") or first == "born"
    ):
        return joined(subject, be(plural=plural, past=first in EVENTS), predicate)
    if first in ("a", "an", "the"):
        subtitle = fragment.text[0].isupper() and " ".join(rest[:2]).istitle()  # "Star Wars: A New Hope"
        return None if plural or subtitle else joined(subject, "is", predicate)
    alone, trial = grammar.parse(fragment), grammar.parse(f"It {predicate.text}")
    if alone is None or trial is None or trial.root.i != 1 or rest[0] in ("of", "by", "and"):
        return None
    # After "It", many a plural noun passes for a verb; so a present tense must also be read as one alone.
    present = trial.root.tag_ in ("VBZ", "MD") and alone.doc[0].pos_ in ("VERB", "AUX") and not plural
    past = trial.root.tag_ == "VBD" and first != trial.root.lemma_ and alone.doc[0].dep_ != "amod"
    return joined(subject, predicate) if present or past else None
