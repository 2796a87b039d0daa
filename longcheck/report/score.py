"""The score: the share of a text's claims that are supported."""

from longcheck.records import Counts


def score_of(counts: Counts) -> float | None:
    """None when there are no claims, or when any could not be checked: a failure never becomes a score."""
    return counts.supported / counts.total if counts.total and not counts.failed else None


def score_range(counts: Counts) -> tuple[float, float] | None:
    """Where the score lies, from none of the failed claims being supported to all. None when there are no claims."""
    if not counts.total:
        return None
    return counts.supported / counts.total, (counts.supported + counts.failed) / counts.total
