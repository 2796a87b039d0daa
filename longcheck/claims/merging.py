"""A claim made twice is one claim, marked in both places."""

import re
import unicodedata
from collections.abc import Iterable

from longcheck.records import Claim, Span

_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Signs, symbols and decimal points all count: "-5" is not "5", nor "C++" "C".
_IMMATERIAL = re.compile(r"[.。!！]+$|,(?= )|^the ")


def merge_repeats(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """Keep each claim where it first stands, with the spans and citations of all its repeats."""
    groups: dict[str, list[Claim]] = {}
    for claim in claims:
        groups.setdefault(_identity(claim.text), []).append(claim)
    return tuple(
        Claim(
            text=group[0].text,
            spans=_without_overlap(span for claim in group for span in claim.spans),
            repeats=tuple(sorted({min(claim.spans)[0] for claim in group if claim.spans})[1:]),
            citations=tuple(dict.fromkeys(citation for claim in group for citation in claim.citations)),
        )
        for group in groups.values()
    )


def _identity(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFC", text).translate(_QUOTES).lower().split())
    return _IMMATERIAL.sub("", plain)


def _without_overlap(spans: Iterable[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)
