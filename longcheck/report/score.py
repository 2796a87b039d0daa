"""The share of a text's claims that is confirmed or likely to be true, and of the text that was not checked."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from longcheck.records import CheckedClaim, Claim, Counts, Skipped, Span

# These words go into other claims, and are checked there.
_PART_OF_CLAIMS = ("label", "table header")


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


def unchecked_share(text: str, claims: Sequence[Claim], skipped: Sequence[Skipped]) -> float:
    def letters(spans: Iterable[Span]) -> set[int]:
        return {at for start, end in spans for at in range(start, end) if text[at].isalnum()}

    checked = letters(span for claim in claims for span in claim.spans)
    left_out = letters(span for each in skipped if each.reason not in _PART_OF_CLAIMS for span in each.spans) - checked
    return round(len(left_out) / (len(left_out) + len(checked)), 4) if left_out else 0.0
