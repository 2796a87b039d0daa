"""A claim's evidence pool, as the graph has read it."""

from dataclasses import dataclass, field

from longcheck.evidence.candidates import Candidates
from longcheck.records import Difference, Evidence, Span


@dataclass(frozen=True, slots=True)
class Pool:
    evidence: tuple[Evidence, ...] = ()
    """The passages that passed the filter, best quality first."""
    excerpts: tuple[tuple[Evidence, ...], ...] = ()
    """All that was read, quoted or not, in the sources' order. An evidence's `excerpt` counts these from 1."""
    supported: float = 0.0
    """The probability that they show the claim to be true."""
    refuted: float = 0.0
    """The probability that they show it to be false."""
    p_true: float = 0.5
    differences: tuple[tuple[str, Difference], ...] = ()
    """The passages that correct one of the claim's values, by their text."""
    working: str | None = None
    """The arithmetic behind the support."""
    unsupported: tuple[Span, ...] = ()
    """The claim's words that they do not bear out."""
    candidates: Candidates = field(default_factory=Candidates, compare=False, repr=False)
    """All that was ranked and read on the way here, so that the next search's scoring reads nothing twice."""
