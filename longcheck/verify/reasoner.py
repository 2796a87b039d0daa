"""What passes between the loop and a reasoner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from longcheck.errors import CheckError
from longcheck.evidence.pool import Pool
from longcheck.records import EngineName, Evidence, Span


@dataclass(frozen=True, slots=True)
class ReasonerInput:
    """One claim as it stands at one turn of the loop."""

    claim: str
    pool: Pool
    queries: tuple[str, ...] = ()
    """The searches made for it so far."""
    final: bool = False
    """No search can follow, so no query is wanted."""


@dataclass(frozen=True, slots=True)
class Assessment:
    engine: EngineName
    p_true: float
    confidence: float
    """How sure the reasoner is that the claim is settled, the way that `p_true` leans."""
    evidence: tuple[Evidence, ...] = ()
    """The pool as this reasoner reads it, the deciding passage first.

    A confident assessment in which no passage has the verdict's stance rests on the model's own knowledge.
    """
    unsupported: tuple[Span, ...] = ()
    """The claim's words that the evidence does not bear out."""
    query: str | None = None
    """What to search for next, when not confident."""
    reason: str | None = None
    correction: str | None = None


class Reasoner(Protocol):
    def assess(self, reasoner_inputs: Sequence[ReasonerInput]) -> list[Assessment | CheckError]:
        """Judge each claim against its pool, in the order given."""
