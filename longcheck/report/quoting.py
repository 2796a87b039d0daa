"""Quoting a claim or a passage, with the words that decide it marked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from longcheck.records import CheckedClaim, Evidence, Span

_CONTEXT_CHARACTERS = 180
_LONGEST_WORD = 25

Marked = list[tuple[str, bool]]


@dataclass(frozen=True, slots=True)
class Surroundings:
    before: str
    after: str


def marked_passage(evidence: Evidence) -> Marked:
    parts: Marked = []
    offset = 0
    for label, part in evidence.labelled_parts():
        parts += [(label, False)] if label else []
        parts += _marked(part, [(start - offset, end - offset) for start, end in evidence.marks])
        offset += len(part)
    return parts


def marked_claim(claim: CheckedClaim) -> Marked:
    """The claim with the value that its source disputes, or else the words that are not borne out."""
    value = claim.difference.claimed if claim.difference else ""
    found = value and re.search(rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])", claim.text)
    return _marked(claim.text, [found.span()] if found else claim.unsupported)


def surroundings(evidence: Evidence) -> Surroundings | None:
    """A few lines of the context on each side of the passage. None if the passage does not stand in it."""
    if not evidence.text or evidence.headers or evidence.text not in evidence.context:
        return None
    before, _, after = evidence.context.partition(evidence.text)
    if len(before) > _CONTEXT_CHARACTERS:
        before = "… " + re.sub(rf"^\S{{0,{_LONGEST_WORD}}}\s", "", before[-_CONTEXT_CHARACTERS:])
    if len(after) > _CONTEXT_CHARACTERS:
        after = re.sub(rf"\s\S{{0,{_LONGEST_WORD}}}$", "", after[:_CONTEXT_CHARACTERS]) + " …"
    return Surroundings(before, after)


def _marked(text: str, spans: Iterable[Span]) -> Marked:
    """Marks with only a space between them become one, so that a phrase reads as a phrase."""
    parts: Marked = []
    done = 0
    for start, end in sorted(spans):
        start = max(start, done)
        if start >= min(end, len(text)):
            continue
        if parts and not text[done:start].strip():
            parts[-1] = (parts[-1][0] + text[done:end], True)
        else:
            parts += [(text[done:start], False), (text[start:end], True)]
        done = end
    return [part for part in [*parts, (text[done:], False)] if part[0]]
