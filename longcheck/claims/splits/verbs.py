"""Verbs that share a subject: "She studied law, moved north and founded a firm"."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.scope import (
    HEDGES,
    REPORTING,
    has_trailing_scope,
    is_negated,
    is_quantified,
    leans_back,
    shared_subject,
)
from longcheck.claims.syntax import AUXILIARIES, FINITE, SUBJECTS, Parsed, child, children, conjuncts
from longcheck.claims.vocabulary import words

if TYPE_CHECKING:
    from spacy.tokens import Token

_NEVER_PASSIVE = words("die live work serve become retire go grow come remain rise fall emigrate graduate arrive move")
_MISTAGGED = (("VBP", "VB"), ("VBD", "VBN"))
_PASSIVE_WITH_OBJECT = words("name rename call elect appoint award give grant consider crown declare dub nickname make")


def split_verbs(parsed: Parsed) -> list[Draft]:
    verbs, subject = conjuncts(parsed.root), parsed.subject
    if len(verbs) < 2 or subject is None or subject.dep_ == "expl" or subject.i > parsed.root.i:
        return []
    if is_quantified(subject) or has_trailing_scope(parsed) or any(child(verb, *SUBJECTS) for verb in verbs[1:]):
        return []
    starts = [verb.left_edge.i for verb in verbs[1:]]
    ends = [_end_before(parsed, start) for start in starts]
    if None in ends or not any(parsed.doc[start - 1].lower_ in ("and", "but") for start in starts[-1:]):
        return []
    bounds = list(zip([0, *starts], [*ends, len(parsed.doc)], strict=True))
    shared = shared_subject(parsed, subject)
    pieces = [parsed.cut(*bounds[0])]
    helpers: list[Token] | None = _helpers(parsed.root)
    for (previous, verb), (_, previous_end), (start, end) in zip(pairwise(verbs), bounds, bounds[1:], strict=False):
        helpers = _inherited(verb, helpers or [])
        if helpers is None or not _is_separable(parsed, previous, verb, previous_end or 0):
            return []
        if _needs_previous(parsed, start, end or 0):
            link = "but" if parsed.doc[start - 1].lower_ == "but" else "and"
            pieces[-1] = joined(pieces[-1].trimmed(), link, parsed.cut(start, end))
        else:
            pieces.append(joined(shared, *(_spelt_out(helper) for helper in helpers), parsed.cut(start, end)))
        helpers = helpers + _helpers(verb)
    return pieces if len(pieces) > 1 else []


def _needs_previous(parsed: Parsed, start: int, end: int) -> bool:
    """ "Joined Acme and became its director" keeps its two halves together."""
    predicate = parsed.doc[start:end]
    owner = any(token.dep_ == "dobj" and token.pos_ == "PROPN" for token in parsed.doc[parsed.root.i : start])
    return leans_back(predicate) or (owner and any(token.lower_ in ("its", "their") for token in predicate))


def _end_before(parsed: Parsed, start: int) -> int | None:
    """Where the predicate before this one ends; None unless "and", "but" or a comma parts them."""
    link = parsed.doc[start - 1]
    return link.i if link.lower_ in ("and", "but", ",") and not parsed.is_enclosed(link) else None


def _helpers(verb: Token) -> list[Token]:
    return [token for token in verb.lefts if token.dep_ in AUXILIARIES or token.lower_ in HEDGES]


def _spelt_out(helper: Token) -> str:
    return {"'ve": "have", "'re": "are", "'ll": "will"}.get(helper.lower_, helper.lower_)


def _inherited(verb: Token, earlier: list[Token]) -> list[Token] | None:
    """The auxiliaries and hedges that a verb takes from those before it; None when that is in doubt."""
    hedges = [token for token in earlier if token.lower_ in HEDGES and token.i > 0]
    auxiliaries = [token for token in earlier if token.dep_ in AUXILIARIES]
    own = children(verb, *AUXILIARIES)
    if verb.pos_ not in ("VERB", "AUX") or any(token.lower_ in ("'s", "'d", "to") for token in auxiliaries + own):
        return None
    if own:
        return [] if own[0].tag_ in FINITE else [token for token in auxiliaries if token.tag_ == "MD"] or None
    if not auxiliaries:
        root = verb.sent.root
        agrees = verb.tag_ == root.tag_ or verb.tag_ in ("VBD", "VBZ") or (root.tag_, verb.tag_) in _MISTAGGED
        passive = verb.tag_ == "VBN" and (child(verb, "agent") or root.lemma_ == "be")
        return hedges if agrees and not passive else None
    if verb.tag_ == "VBZ" or verb.lower_ in ("are", "was", "were"):
        return []
    if verb.tag_ in ("VB", "VBP"):
        if auxiliaries[0].tag_ == "MD":
            return [auxiliaries[0], *hedges]
        return [] if auxiliaries[0].tag_ == "VBP" and not hedges else None
    if verb.tag_ == "VBG":
        return earlier if auxiliaries[-1].head.tag_ == "VBG" else None
    return _before_participle(verb, auxiliaries, earlier)


def _before_participle(verb: Token, auxiliaries: list[Token], earlier: list[Token]) -> list[Token] | None:
    """ "Was born in Ohio and studied law" is active, and "was built in 1900 and sold in 1950" is passive."""
    if auxiliaries[-1].dep_ != "auxpass":
        return earlier if auxiliaries[-1].lemma_ == "have" else None
    if child(verb, "agent"):
        return earlier
    if verb.lemma_ in _PASSIVE_WITH_OBJECT:
        return None
    if verb.lemma_ in _NEVER_PASSIVE or child(verb, "dobj", "attr"):
        return [] if auxiliaries[0].tag_ == "VBD" and not child(verb, "oprd", "acomp") else None
    return earlier if verb.tag_ == "VBN" else None


def _is_separable(parsed: Parsed, previous: Token, verb: Token, end: int) -> bool:
    between = parsed.doc[previous.i + 1 : end]
    link = parsed.doc[end]
    if not any(token.pos_ in ("NOUN", "PROPN", "NUM", "ADJ", "PRON") for token in between):
        return False  # "wrote and directed the film": the object is shared
    if child(verb, "amod", "compound", "det", "nmod"):
        return False  # a noun, taken for a verb
    if between[-1].pos_ in ("ADP", "PART") and between[-1].dep_ != "prt":
        return False
    tensed = verb.tag_ in FINITE or any(token.tag_ in FINITE for token in children(verb, *AUXILIARIES))
    if is_negated([*previous.lefts, previous, *between]) and not (tensed and link.lower_ == "but"):
        return False
    if previous.lemma_ in REPORTING or child(previous, "ccomp", "preconj"):
        return False
    # "Is a firm that makes cars and sells vans": a verb of the same form may be the true partner.
    forms = {_form(verb), _form(child(verb, *AUXILIARIES) or verb)}
    return not any(
        token.pos_ in ("VERB", "AUX") and token.dep_ != "amod" and _form(token) in forms for token in between
    )


def _form(verb: Token) -> str:
    return {"VBP": "VB", "MD": "VB"}.get(verb.tag_, verb.tag_)
