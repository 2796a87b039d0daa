"""Dates in brackets after a name: "Ada Reyl (1867–1934)" and "Acme (founded 1990)"."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from longcheck.claims.draft import Draft, joined
from longcheck.claims.splits.scope import attribution, is_asserted
from longcheck.claims.syntax import Parsed, child, has_any
from longcheck.claims.vocabulary import EVENTS, words

if TYPE_CHECKING:
    from spacy.tokens import Span

_DATE = r"(?:\d{1,2} )?(?:[A-Z][a-z]{2,8} )?(?:\d{1,2}, )?\d{3,4}"
_BRACKETS = re.compile(
    rf" \((?:(?P<first>{_DATE}) ?[-–—] ?(?P<last>{_DATE})|(?P<event>[a-z]+\.?) (?:in |on )?(?P<date>{_DATE}))\)"
)
_SHORT_FORMS = {"b.": "born", "d.": "died", "est.": "established"}
_PERIODS = words("war dynasty period era revolution empire age crisis depression rebellion republic")
# The years after a ruler's name are as often the reign as the life.
_RULER = re.compile(r"\b(?:King|Queen|Emperor|Empress|Pope|President|Sultan|Tsar|Pharaoh|Minister|[IVX]+)\b")
_LIFETIME = range(25, 111)


def split_dates(parsed: Parsed) -> list[Draft]:
    for found in _BRACKETS.finditer(parsed.draft.text):
        name = _name_before(parsed, found.start())
        facts = _facts(parsed, name, found) if name is not None and is_asserted(name.root) else []
        if name is not None and facts:
            about = joined(attribution(parsed, name.start), parsed.cut(name.start, name.end))
            rest = parsed.draft[: found.start()] + parsed.draft[found.end() :]
            return [rest, *(joined(about, fact) for fact in facts)]
    return []


def _name_before(parsed: Parsed, position: int) -> Span | None:
    last = next((token for token in parsed.doc if token.idx + len(token) == position), None)
    if last is None or parsed.is_enclosed(last) or (last.pos_ != "PROPN" and last.lower_ not in _PERIODS):
        return None
    start = last.left_edge.i
    part_of_longer_name = last.dep_ == "pobj" and last.head.lower_ == "of" and last.head.head.text[0].isupper()
    if part_of_longer_name or not any(token.text[0].isupper() for token in parsed.doc[start : last.i + 1]):
        return None
    return parsed.doc[start : last.i + 1]


def _facts(parsed: Parsed, name: Span, found: re.Match[str]) -> list[Draft]:
    def date(group: str) -> Draft:
        return parsed.draft[found.start(group) : found.end(group)]

    def when(group: str) -> Draft:
        return joined("on" if len(found[group].split()) == 3 else "in", date(group))

    if found["event"]:
        event = _SHORT_FORMS.get(found["event"], found["event"])
        verb = "died" if event == "died" else f"was {event}"
        return [joined(verb, when("date"))] if event == "died" or event in EVENTS else []
    if has_any(name[-1:], _PERIODS):
        return [joined("lasted from", date("first"), "to", date("last"))]
    years = int(found["last"].split()[-1]) - int(found["first"].split()[-1])
    # Bare years after a name are as often a term of office. Only "X (...) was a ..." or full dates tell a life.
    introduced = child(parsed.root, "attr") if name.root == parsed.subject and parsed.root.lower_ == "was" else None
    person = name[-1].ent_type_ == "PERSON" or (name.root == parsed.subject and len(name) > 1)
    if not person or name[0].lower_ == "the" or _RULER.search(name.text) or years not in _LIFETIME:
        return []
    if not (introduced and introduced.left_edge.lower_ in ("a", "an")) and len(found["first"].split()) < 3:
        return []
    return [joined("was born", when("first")), joined("died", when("last"))]
