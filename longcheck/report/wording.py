"""What a report says in words, the same in the browser, the terminal and Markdown."""

from collections import Counter
from collections.abc import Sequence

from longcheck.records import CheckedClaim, Counts, Report, Verdict
from longcheck.report.messages import ENGLISH, Messages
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
ENGINES = {"embedded": "the embedded engine", "multilingual": "the multilingual engine", "llm": "the LLM"}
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


counted = ENGLISH.counted


def score_text(counts: Counts) -> str | None:
    """The score, or its range when some claims failed. None when no claim was checked."""
    bounds = score_range(counts)
    if bounds is None or counts.failed == counts.total:
        return None
    low, high = map(percent, bounds)
    return f"{low[:-1]}–{high}" if counts.failed else low


def meaning(report: Report, say: Messages = ENGLISH) -> str:
    """What the score means, in one line."""
    counts = report.counts
    if not counts.total:
        return say("No checkable claims were found, so there is no score.")
    if counts.failed == counts.total:
        return say("Nothing could be checked, so there is no score.")
    verb = "is" if 1 in (counts.supported, counts.total) else "are"
    claims = say.counted(counts.total, "claim")
    line = say("{n} of {claims} {verb} supported", n=f"{counts.supported:,}", claims=claims, verb=verb)
    if recalled := sum(claim.verdict == "supported" and claim.basis == "knowledge" for claim in report.claims):
        line += say(", {n} only by the model’s own knowledge", n=f"{recalled:,}")
    if counts.refuted:
        line += say("; {n} {verb} contradicted", n=f"{counts.refuted:,}", verb="is" if counts.refuted == 1 else "are")
    # Where the two are close, a second figure would only distract.
    if report.estimate is not None and abs(report.estimate - (report.score or 0)) >= _WORTH_TELLING:
        line += say(". About {share} are likely to be true", share=percent(report.estimate))
    if unchecked := unchecked_share(report.text, report.claims, report.skipped):
        line += say(". {share} of the text was not checked", share=percent(unchecked))
    return line + say(".")


def incomplete_notice(report: Report, say: Messages = ENGLISH) -> str | None:
    counts = report.counts
    if not counts.failed:
        return None
    causes = Counter(claim.error.message for claim in report.claims if claim.error)
    notice = say(
        "{n} of {claims} could not be checked", n=f"{counts.failed:,}", claims=say.counted(counts.total, "claim")
    )
    if counts.failed < counts.total:
        notice += say(", so the score is only known as a range")
    if not causes:
        return notice + say(".")
    return notice + say(". Cause: " if len(causes) == 1 else ". Commonest cause: ") + causes.most_common(1)[0][0]


def notes(report: Report, say: Messages = ENGLISH) -> list[str]:
    """The run's warnings, and that it is uncalibrated unless one of them says so."""
    judged = report.counts.failed < report.counts.total
    said = any("calibrated" in warning for warning in report.warnings)
    return [*report.warnings, *([say(UNCALIBRATED)] if judged and not report.calibrated and not said else [])]


def severity(claim: CheckedClaim) -> tuple[int, bool]:
    """Sorts worst first. Support by a source sorts last of all."""
    return list(VERDICT_NAMES).index(claim.verdict), claim.basis == "evidence"


def unsupported_words(claim: CheckedClaim, say: Messages = ENGLISH) -> str | None:
    phrases = say(", ").join(f"“{claim.text[start:end]}”" for start, end in claim.unsupported)
    return say("Not borne out: {words}.", words=phrases) if phrases else None


def why_unsettled(claim: CheckedClaim, say: Messages = ENGLISH) -> str:
    """Why a claim has neither been supported nor contradicted."""
    if claim.verdict == "failed":
        return claim.error.message if claim.error else say("No cause was recorded.")
    stances = {evidence.stance for evidence in claim.evidence}
    if {"supports", "refutes"} <= stances:
        return say("The sources disagree.")
    if words := unsupported_words(claim, say):
        return words
    if "refutes" in stances:
        return say("A passage speaks against it, but not firmly enough.")
    if "supports" in stances:
        return say("A passage speaks for it, but not firmly enough.")
    return say("The passages found do not settle it.") if stances else say("No evidence was found.")


def places(lines: Sequence[int], say: Messages = ENGLISH) -> str:
    """Where the text makes a claim, given the line of each time that it does."""
    numbers = say(", ").join(map(str, dict.fromkeys(lines)))
    where = say("lines {numbers}" if len(set(lines)) > 1 else "line {numbers}", numbers=numbers) if lines else ""
    return say("{n} times, {where}", n=len(lines), where=where) if len(lines) > 1 else where
