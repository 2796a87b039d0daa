"""What passes between the loop and the scorer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from longcheck.evidence.pool import Pool
from longcheck.records import Passage

HITS = 64
"""Passages taken from one search, for the shortlist to choose among."""


@dataclass(frozen=True, slots=True)
class Hits:
    """What one query found for one claim."""

    claim: str
    query: str
    passages: Sequence[Passage]
    pool: Pool = field(default_factory=Pool)
    """The claim's pool before this query."""


CitedPages = Mapping[tuple[str, Passage], Mapping[str, Passage]]
"""For a claim and a passage that cites other pages: the best passage of each of those, by URL."""
