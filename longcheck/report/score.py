"""The share of a text's claims that is confirmed, and the share that is likely to be true."""

from collections.abc import Sequence
from statistics import fmean

from longcheck.records import CheckedClaim, Counts


def score_of(counts: Counts) -> float | None:
    """None when there are no claims, or when any could not be checked: a failure never becomes a score."""
    return counts.supported / counts.total if counts.total and not counts.failed else None


def estimate_of(claims: Sequence[CheckedClaim]) -> float | None:
    """The mean probability of being true. None when there are no claims, or when any could not be checked."""
    known = [claim.p_true for claim in claims if claim.p_true is not None]
    return round(fmean(known), 4) if known and len(known) == len(claims) else None


def score_range(counts: Counts) -> tuple[float, float] | None:
    """Where the score lies, from none of the failed claims being supported to all. None when there are no claims."""
    if not counts.total:
        return None
    return counts.supported / counts.total, (counts.supported + counts.failed) / counts.total
