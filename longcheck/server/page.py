"""What the paste page gets beside a report: its HTML, and its problems for the editor."""

import re
from typing import Any

from longcheck.records import CheckedClaim, Report, Span
from longcheck.report import wording
from longcheck.report.html import render_html
from longcheck.report.links import site_of
from longcheck.report.messages import Messages, messages_for
from longcheck.report.problems import CITATION_OUTCOMES, GROUP_NAMES, Problem, problems_by_verdict

_FLAGS = r"(?<![\w-])--[a-z-]+(?:(?:,| or| and) --[a-z-]+)*"


def for_the_page(report: Report) -> dict[str, Any]:
    report, say = _in_page_words(report), messages_for(report.text)
    problems = [_described(each, report.text, say) for group in problems_by_verdict(report).values() for each in group]
    return {"html": render_html(report, local_files=False), "problems": problems}


def without_flags(message: str) -> str:
    """Whoever uses the page cannot give any."""
    return re.sub(_FLAGS, "a server setting", re.sub(rf" \([^()]*{_FLAGS}[^()]*\)", "", message))


def _in_page_words(report: Report) -> Report:
    def reworded(claim: CheckedClaim) -> CheckedClaim:
        error = claim.error and claim.error.model_copy(update={"message": without_flags(claim.error.message)})
        cited = [
            each.model_copy(update={"problem": each.problem and without_flags(each.problem)})
            for each in claim.citations
        ]
        return claim.model_copy(update={"error": error, "citations": tuple(cited)})

    warnings = tuple(map(without_flags, report.warnings))
    return report.model_copy(update={"claims": tuple(map(reworded, report.claims)), "warnings": warnings})


def _described(problem: Problem, text: str, say: Messages) -> dict[str, Any]:
    claim = problem.claim
    notes = [wording.why_unsettled(claim, say)] if claim.verdict in ("unverifiable", "failed") else []
    notes += [say(wording.OWN_KNOWLEDGE)] if claim.basis == "knowledge" else []
    if claim.verdict != "supported":
        notes += [f"“{each.quote}” ({each.title or site_of(each.url)})" for each in problem.proof]
    notes += [f"{say('Citation')} {each.marker} {say(CITATION_OUTCOMES[each.outcome])}" for each in problem.citations]
    notes += [f"{say('Correction:')} {claim.correction}"] if claim.correction else []
    places = _places_to_correct(claim, text)
    return {
        "verdict": claim.verdict,
        "name": say(GROUP_NAMES[claim.verdict]),
        "text": claim.text,
        "spans": claim.spans,
        "notes": notes,
        "correction": {"places": places, **dict(claim.difference)} if places and claim.difference else None,
    }


def _places_to_correct(claim: CheckedClaim, text: str) -> list[Span]:
    """Where the wrong value stands. None unless that is once for each time that the claim is made."""
    if not claim.difference:
        return []
    value = re.compile(rf"(?<![A-Za-z0-9])(?<!\d[.,]){re.escape(claim.difference.claimed)}(?![A-Za-z0-9]|[.,]\d)")
    places = [found.span() for span in claim.spans for found in value.finditer(text, *span)]
    return places if len(places) == 1 + len(claim.repeats) else []
