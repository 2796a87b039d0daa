"""What a sentence can do without: "The dam failed, flooding the town" and "The dam, built at Orm, Kent, failed".

These go by the commas more than by the parse, and take what the rules for single constructions have left.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.participles import tensed
from longcheck.claims.splits.scope import CONDITIONS, has_trailing_scope, is_negated, is_quantified, leans_back
from longcheck.claims.syntax import AUXILIARIES, NOUNS, SUBJECTS, Parsed, child, children, has_any

if TYPE_CHECKING:
    from spacy.tokens import Token

_ADDITION = re.compile(
    r", (?:which|who|whose|where|such as|including|especially|particularly|as well as|along with|due to|thanks to"
    r"|with(?! the exception)|despite|after) (?=\S+ \S)"
)
# These limit the sentence, where other participles add to it.
_LIMITING = re.compile(r"(?:depend|exclud|except|barr|pend|accord|start|beginn|consider|assum|suppos|us)ing")


def split_addition(parsed: Parsed) -> list[Draft]:
    """The sentence up to a closing addition, and the whole, whose own words are then the addition's."""
    doc, text = parsed.doc, parsed.draft.text
    if has_trailing_scope(parsed):
        return []
    for token in doc[parsed.root.i + 2 : -2]:
        following = token.nbor()
        is_participle = (
            following.tag_ == "VBG" and following.dep_ == "advcl" and not _LIMITING.fullmatch(following.text)
        )
        is_reason = token.lower_ == "because" and not is_negated(doc[: token.i])
        opens = is_reason or (token.text == "," and (is_participle or _ADDITION.match(text, token.idx)))
        opens = opens or (token.text == "," and _joins_a_clause(parsed, following))
        if opens and not parsed.is_enclosed(token):
            is_complete = all(each.head.i < token.i or each.is_punct for each in doc[: token.i])
            ends_well = token.nbor(-1).pos_ not in ("ADP", "AUX", "CCONJ", "SCONJ", "DET", "PART")
            return [parsed.cut(0, token.i), _addition(parsed, token.i)] if is_complete and ends_well else []
    return []


def _joins_a_clause(parsed: Parsed, link: Token) -> bool:
    """One that could not be split off, since it needs the first."""
    later = [verb for verb in children(parsed.root, "conj", "advcl") if link.i <= verb.left_edge.i <= link.i + 1]
    return link.lower_ in ("and", "but", "while") and any(child(verb, *SUBJECTS) for verb in later)


def _addition(parsed: Parsed, comma: int) -> Draft:
    """A plural verb ties "which" to the noun before it, so that the addition need not repeat an error of the rest."""
    noun, _, link, verb = parsed.doc[comma - 1 : comma + 3]
    is_bare = not any(token.pos_ == "ADP" for token in parsed.doc[parsed.root.i : comma])
    if link.lower_ == "which" and verb.tag_ == "VBP" and noun.tag_ == "NNS" and is_bare:
        return joined("the", noun.text, parsed.cut(verb.i))
    return parsed.draft


def split_insertion(parsed: Parsed) -> list[Draft]:
    """All that commas set off between the subject and its verb."""
    doc, subject = parsed.doc, parsed.subject
    verb = child(parsed.root, *AUXILIARIES) or parsed.root
    if subject is None or subject.pos_ not in NOUNS or verb.i < subject.i + 5 or not parsed.follows_comma(verb):
        return []
    start = subject.i + 1
    if doc[start].text != "," or subject.left_edge.lower_ in ("a", "an") or is_quantified(subject):
        return []
    if has_any(doc, CONDITIONS | {"according"}) or leans_back(doc[start : verb.i]) or parsed.is_enclosed(doc[start]):
        return []
    is_relative = doc[start + 1].lower_ in ("who", "which") and doc[start + 2].pos_ in ("VERB", "AUX")
    said = parsed.cut(start + 2, verb.i - 1) if is_relative else tensed(parsed, start + 1, verb.i - 1, subject)
    about = parsed.cut(subject.left_edge.i, start)
    return [joined(parsed.cut(0, start), parsed.cut(verb.i)), joined(about, said)] if said else []
