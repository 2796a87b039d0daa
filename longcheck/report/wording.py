"""What a report says in words, the same in the browser, the terminal and Markdown."""

from collections import Counter

from longcheck.records import CheckedClaim, Counts, Report, Verdict
from longcheck.report.score import score_range, unchecked_share

VERDICT_NAMES: dict[Verdict, str] = {
    "refuted": "Contradicted",
    "unverifiable": "Unconfirmed",
    "failed": "Could not check",
    "supported": "Supported",
}
"""Worst first."""

_WORTH_TELLING = 0.1

OWN_KNOWLEDGE = "From the model’s own knowledge: no source backs this verdict."
UNCALIBRATED = "This report is uncalibrated: its confidence figures rank the claims, but are not probabilities."
STOPS = {
    "confident": "Stopped: confident enough.",
    "search_limit": "Stopped: the limit on searches was reached.",
    "repeated_query": "Stopped: the next query repeated an earlier one.",
    "repeated_results": "Stopped: the search brought nothing new.",
    "no_query": "Stopped: there was nothing more to search for.",
}


def percent(share: float) -> str:
    """Rounded, but never up to 100% or down to 0%, which would hide the one claim that differs."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def score_text(counts: Counts) -> str | None:
    """The score, or its range when some claims failed. None when no claim was checked."""
    bounds = score_range(counts)
    if bounds is None or counts.failed == counts.total:
        return None
    low, high = map(percent, bounds)
    return f"{low[:-1]}–{high}" if counts.failed else low


def meaning(report: Report) -> str:
    """What the score means, in one line."""
    counts = report.counts
    if not counts.total:
        return "No checkable claims were found, so there is no score."
    if counts.failed == counts.total:
        return "Nothing could be checked, so there is no score."
    verb = "is" if 1 in (counts.supported, counts.total) else "are"
    line = f"{counts.supported:,} of {counted(counts.total, 'claim')} {verb} supported"
    if recalled := sum(claim.verdict == "supported" and claim.basis == "knowledge" for claim in report.claims):
        line += f", {recalled:,} only by the model’s own knowledge"
    if counts.refuted:
        line += f"; {counts.refuted:,} {'is' if counts.refuted == 1 else 'are'} contradicted"
    # Where the two are close, a second figure would only distract.
    if report.estimate is not None and abs(report.estimate - (report.score or 0)) >= _WORTH_TELLING:
        line += f". About {percent(report.estimate)} are likely to be true"
    if unchecked := unchecked_share(report.text, report.claims, report.skipped):
        line += f". {percent(unchecked)} of the text was not checked"
    return line + "."


def incomplete_notice(report: Report) -> str | None:
    counts = report.counts
    if not counts.failed:
        return None
    causes = Counter(claim.error.message for claim in report.claims if claim.error)
    notice = f"{counts.failed:,} of {counted(counts.total, 'claim')} could not be checked"
    if counts.failed < counts.total:
        notice += ", so the score is only known as a range"
    if not causes:
        return notice + "."
    return f"{notice}. {'Cause' if len(causes) == 1 else 'Commonest cause'}: {causes.most_common(1)[0][0]}"


def notes(report: Report) -> list[str]:
    """The run's warnings, and that it is uncalibrated unless one of them says so."""
    judged = report.counts.failed < report.counts.total
    said = any("calibrated" in warning for warning in report.warnings)
    return [*report.warnings, *([UNCALIBRATED] if judged and not report.calibrated and not said else [])]


def severity(claim: CheckedClaim) -> tuple[int, bool]:
    """Sorts worst first. Support by a source sorts last of all."""
    return list(VERDICT_NAMES).index(claim.verdict), claim.basis == "evidence"


def unsupported_words(claim: CheckedClaim) -> str | None:
    phrases = ", ".join(f"“{claim.text[start:end]}”" for start, end in claim.unsupported)
    return f"Not borne out: {phrases}." if phrases else None


def why_unsettled(claim: CheckedClaim) -> str:
    """Why a claim has neither been supported nor contradicted."""
    if claim.verdict == "failed":
        return claim.error.message if claim.error else "No cause was recorded."
    stances = {evidence.stance for evidence in claim.evidence}
    if {"supports", "refutes"} <= stances:
        return "The sources disagree."
    if words := unsupported_words(claim):
        return words
    if "refutes" in stances:
        return "A passage speaks against it, but not firmly enough."
    if "supports" in stances:
        return "A passage speaks for it, but not firmly enough."
    return "The passages found do not settle it." if stances else "No evidence was found."
