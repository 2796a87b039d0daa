"""What the splits of comma-bound asides share: whom an aside is about, and the sentence without it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.scope import REPORTING, attribution, has_trailing_scope, is_asserted, is_quantified
from longcheck.claims.syntax import NOUNS, Parsed, child, has_any
from longcheck.claims.vocabulary import words

if TYPE_CHECKING:
    from spacy.tokens import Token

_ASIDE = r"(?:an?|the|which|who) [^—–(),]+?"
_SET_OFF = re.compile(rf" ?[—–] ?(?P<dashed>{_ASIDE}) ?[—–] ?(?=\w)| \((?P<bracketed>{_ASIDE})\) (?=\w)")
_VAGUE = words("a an some many several various other different certain such specific more numerous another")


@dataclass(frozen=True)
class Aside:
    parsed: Parsed
    anchor: Token
    """The noun that it is about."""
    start: int
    end: int

    @property
    def about(self) -> Draft:
        return self.parsed.inner(self.anchor.left_edge.i, self.start - 1)

    @property
    def closes_sentence(self) -> bool:
        return self.end >= len(self.parsed.doc)

    def claim(self, *parts: Draft | str) -> Draft:
        return joined(attribution(self.parsed, self.anchor.i), *parts)

    def rest(self, instead: Draft | None = None) -> Draft:
        """The sentence without the aside, or with `instead` in place of it and its anchor."""
        parsed = self.parsed
        before = parsed.cut(0, self.start - 1)
        if instead is not None:
            before = joined(parsed.cut(0, self.anchor.left_edge.i), instead)
        if self.closes_sentence:
            return before
        in_subject = parsed.subject is not None and parsed.subject in (self.anchor, *self.anchor.ancestors)
        runs_on = in_subject or parsed.doc[self.end + 1 : self.end + 2].text in ("in", "on", "at", "to", "for", "by")
        return joined(before, parsed.cut(self.end + runs_on))


def with_commas(draft: Draft) -> Draft | None:
    """The sentence with commas for the dashes or brackets around an aside, which the parser reads better."""
    found = _SET_OFF.search(draft.text)
    if found is None:
        return None
    start, end = found.span(found.lastgroup or 0)
    return joined(draft[: found.start()], ",", draft[start:end], ",", draft[found.end() :])


def aside_at(parsed: Parsed, head: Token) -> Aside | None:
    """The phrase under `head`, if commas set it off and there is no doubt which noun it describes."""
    doc, anchor = parsed.doc, head.head
    start, end = head.left_edge.i, head.right_edge.i + 1
    start += doc[start].text == ","
    end -= doc[end - 1].text == ","
    if start < 2 or doc[start - 1].text != "," or parsed.is_enclosed(doc[start - 1]) or anchor.i >= start:
        return None
    if (end < len(doc) and doc[end].text != ",") or anchor.pos_ not in NOUNS:
        return None
    if not is_asserted(anchor) or has_trailing_scope(parsed) or has_any([parsed.root], REPORTING):
        return None
    if anchor.dep_ in ("conj", "appos") or child(anchor, "conj") or not _is_identified(anchor):
        return None
    phrase = doc[anchor.left_edge.i : start - 1]
    if any(token.text == "," or token.dep_ in ("relcl", "acl") for token in phrase) or _has_rival(anchor, start):
        return None
    if end < len(doc) and not _resumes(parsed, anchor, end + 1):
        return None
    return Aside(parsed, anchor, start, end)


def _is_identified(noun: Token) -> bool:
    """Whether the phrase names the same thing out of its sentence: "a law" or "two sons" would not."""
    if is_quantified(noun) or has_any(noun.lefts, _VAGUE):
        return False
    if noun.pos_ == "PROPN" or noun.dep_ in ("nsubj", "nsubjpass"):
        return True
    return child(noun, "det", "poss") is not None and noun.dep_ != "attr"


def _has_rival(anchor: Token, start: int) -> bool:
    """In "the mayor of Leeds, who …" either noun could be meant, unless the two are one name."""
    inside = anchor.doc[anchor.i + 1 : start - 1]
    if any(token.pos_ in NOUNS for token in inside):
        bracketed = inside[0].text == "(" and inside[-1].text == ")"
        one_name = anchor.text[0].isupper() and inside[0].lower_ == "of"
        if not (bracketed or one_name):
            return True
    above = anchor.head.head
    return anchor.dep_ == "pobj" and above.pos_ in NOUNS and above.dep_ != "attr"


def _resumes(parsed: Parsed, anchor: Token, position: int) -> bool:
    """Whether the main clause goes on after the aside, rather than a list that the aside began."""
    if position >= len(parsed.doc):
        return False
    following = parsed.doc[position]
    if anchor.i < parsed.root.i:
        subject_start = parsed.subject.left_edge.i if parsed.subject else -1
        return position == subject_start or parsed.root in (following, following.head)
    return following.dep_ == "prep" and following.head == parsed.root
