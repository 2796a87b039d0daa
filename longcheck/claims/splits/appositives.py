"""A noun that renames its neighbour: "Ada Reyl, a chemist, won" and "Her brother, Tom Reyl, left"."""

from __future__ import annotations

from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft
from longcheck.claims.splits.asides import Aside, aside_at
from longcheck.claims.syntax import Parsed, be, child, is_past, is_plural
from longcheck.claims.vocabulary import ROLES, words

if TYPE_CHECKING:
    from spacy.tokens import Token

# "Became a judge in Leeds, a post she kept" does not say that Leeds is a post.
_ABOUT_THE_CLAUSE = words(
    "position post role title job move fact decision feat record figure process practice increase decrease rise fall"
    " result honor honour distinction view claim achievement trend step change sign first trip journey distance"
)
_LASTING = ("GPE", "LOC", "FAC")


def split_appositive(parsed: Parsed) -> list[Draft]:
    for noun in parsed.doc:
        aside = aside_at(parsed, noun) if noun.dep_ == "appos" else None
        if (
            aside is None
            or noun.lower_ in _ABOUT_THE_CLAUSE
            or aside.anchor.ent_type_ in ("DATE", "TIME", "MONEY", "QUANTITY")
        ):
            continue
        phrase = parsed.doc[aside.start : aside.end]
        if any(token.text == "," for token in phrase) or (child(noun, "conj") and _may_be_list(aside)):
            continue
        past = is_past(parsed.root) and aside.anchor.ent_type_ not in _LASTING
        past = past and not any(token.tag_ in ("VBZ", "MD") for token in phrase)
        several = aside.anchor.tag_ == "NNS" or (aside.anchor.tag_ == "NNPS" and noun.tag_ == "NNS")
        verb = be(plural=several, past=past)
        said = parsed.cut(aside.start, aside.end)
        if _describes(aside, noun):
            return [aside.rest(), aside.claim(aside.about, verb, said)]
        named = all(token.text[0].isupper() or token.text == "-" for token in phrase)
        role = aside.anchor.pos_ == "NOUN" and child(aside.anchor, "poss") and not is_plural(aside.anchor)
        if named and role:
            return [aside.rest(instead=said), aside.claim(said, verb, aside.about)]
    return []


def _describes(aside: Aside, noun: Token) -> bool:
    first = aside.parsed.doc[aside.start]
    if first.lower_ in ("a", "an", "one"):
        return aside.anchor.tag_ != "NNS"
    holds_office = noun.lower_ in ROLES | {"capital"} and child(noun, "prep") is not None
    definite = noun.pos_ == "NOUN" and first.lower_ in ("the", "his", "her", "its")
    return aside.anchor.pos_ == "PROPN" and (definite or holds_office)


def _may_be_list(aside: Aside) -> bool:
    """ "Met Ada, a chemist and a judge" may speak of three people; "a chemist and judge" does not."""
    phrase = aside.parsed.doc[aside.start : aside.end]
    return aside.closes_sentence and any(
        token.lower_ == "and" and token.nbor().pos_ in ("DET", "PROPN", "NUM") for token in phrase[:-1]
    )
