"""How passages are put to the encoders, so that they can be understood away from their pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from longcheck.records import Passage, Span
from longcheck.text.terms import terms
from longcheck.text.values import Working, with_conversions, working_for

_TITLE_WORDS = 16
_GAP = "|"
# A short value, such as "no", is easier to read beside each of its headers.
_WORTH_SHARING = 8


@dataclass(frozen=True, slots=True)
class Premise:
    text: str
    spans: tuple[Span, ...]
    """Where each passage stands in it."""
    working: Working | None


def body_of(passage: Passage) -> str:
    """A table row reads as a sentence, since the encoders have not met tables."""
    if not passage.cells:
        return passage.text
    parts = []
    for value, cells in groupby(passage.cells, key=lambda cell: cell[1]):
        headers = [header for header, _ in cells]
        for header in [", ".join(headers)] if len(value) >= _WORTH_SHARING and all(headers) else headers:
            parts.append(f"{header}: {value}" if header else value)
    return "; ".join(parts) + "."


def for_relevance(passage: Passage) -> str:
    body = body_of(passage)
    return " ".join([*_labels(passage, body), body])


def premise_of(claim: str, excerpt: Sequence[Passage]) -> Premise:
    """Each passage under its title and heading, with a mark wherever text was left out. Arithmetic comes last."""
    text, spans = "", []
    for previous, passage in zip([None, *excerpt], excerpt, strict=False):
        body = with_conversions(body_of(passage), claim)
        above = previous if previous and previous.url == passage.url else None
        parts = [_GAP] if previous and not (above and above.position + 1 == passage.position) else []
        parts += _labels(passage, body, above)
        text += "".join(f"{part} " for part in parts)
        spans.append((len(text), len(text) + len(body)))
        text += f"{body} "
    working = working_for(claim, [body_of(passage) for passage in excerpt])
    return Premise(text + working.statement if working else text.rstrip(), tuple(spans), working)


def terms_of(passages: Sequence[Passage]) -> set[str]:
    """With those of their titles, headings and headers."""
    return set(terms(" ".join(f"{each.title} {each.heading} {body_of(each)}" for each in passages)))


def surroundings(passage: Passage) -> str:
    """The text of the passage's context node."""
    return " ".join(filter(None, (passage.heading, passage.before, passage.after)))


def _labels(passage: Passage, body: str, above: Passage | None = None) -> list[str]:
    """The title and heading, where they add a word to the passage and to the one `above` it on the same page."""
    path, told = _path(passage), _path(above) if above else []
    while path and told and path[0] == told[0]:
        path, told = path[1:], told[1:]
    known = set(terms(body))
    return [" ".join(label.split()[:_TITLE_WORDS]).rstrip(".") + "." for label in path if set(terms(label)) - known]


def _path(passage: Passage) -> list[str]:
    """A record's heading has a part for each level."""
    return list(dict.fromkeys([passage.title, *passage.heading.removeprefix(passage.title).split(", ")]))
