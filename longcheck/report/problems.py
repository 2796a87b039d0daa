"""The fix list: the claims that need an editor's attention, worst first."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from longcheck.records import CheckedClaim, Citation, Evidence, Report, Verdict
from longcheck.report.wording import VERDICT_NAMES

CITATION_OUTCOMES = {
    "backs": "backs the claim",
    "contradicts": "contradicts the claim",
    "silent": "does not say this",
    "unopened": "could not be opened",
    None: "was not checked",
}
GROUP_NAMES: dict[Verdict, str] = {**VERDICT_NAMES, "supported": "Supported, with a faulty citation"}


@dataclass(frozen=True, slots=True)
class Problem:
    number: int
    """The claim's place in the report, from 1."""
    claim: CheckedClaim
    lines: tuple[int, ...]
    """Each time that the text makes it, from 1."""
    proof: tuple[Evidence, ...]
    """The passages that settled it, or else those of sources that disagree."""
    citations: tuple[Citation, ...]
    """Those of its citations that do not hold."""

    @property
    def line(self) -> int | None:
        return self.lines[0] if self.lines else None


def problems_by_verdict(report: Report, *, every_claim: bool = False) -> dict[Verdict, list[Problem]]:
    """Only the groups that have members. A supported claim is a problem when its own citation does not hold."""
    groups: dict[Verdict, list[Problem]] = {verdict: [] for verdict in VERDICT_NAMES}
    line_ends = [match.start() for match in re.finditer("\r\n?|\n", report.text)]
    for number, claim in enumerate(report.claims, 1):
        if every_claim or claim.is_problem:
            starts = [min(claim.spans)[0], *claim.repeats] if claim.spans else []
            lines = tuple(bisect_left(line_ends, start) + 1 for start in starts)
            proof = claim.proof or _dispute(claim)
            groups[claim.verdict].append(Problem(number, claim, lines, proof, claim.faulty_citations))
    return {verdict: problems for verdict, problems in groups.items() if problems}


def _dispute(claim: CheckedClaim) -> tuple[Evidence, ...]:
    sides = leading_passages(claim)
    return tuple(claim.evidence[side[0]] for side in sides) if len(sides) > 1 else ()


def leading_passages(claim: CheckedClaim) -> list[list[int]]:
    """The passages to show unfolded, by side: the best for and the best against or, short of a verdict, the nearest."""
    sides = list(filter(None, (claim.best_excerpt("supports"), claim.best_excerpt("refutes"))))
    return sides or ([[0]] if claim.evidence and claim.verdict == "unverifiable" else [])
