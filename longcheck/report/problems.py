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
    line: int | None
    """Where the text first makes it, from 1."""
    proof: tuple[Evidence, ...]
    """The passages that settled it."""
    citations: tuple[Citation, ...]
    """Those of its citations that do not hold."""


def problems_by_verdict(report: Report, *, every_claim: bool = False) -> dict[Verdict, list[Problem]]:
    """Only the groups that have members. A supported claim is a problem when its own citation does not hold."""
    groups: dict[Verdict, list[Problem]] = {verdict: [] for verdict in VERDICT_NAMES}
    line_ends = [match.start() for match in re.finditer("\r\n?|\n", report.text)]
    for number, claim in enumerate(report.claims, 1):
        if every_claim or is_problem(claim):
            line = bisect_left(line_ends, min(claim.spans)[0]) + 1 if claim.spans else None
            groups[claim.verdict].append(Problem(number, claim, line, proof_of(claim), faulty_citations(claim)))
    return {verdict: problems for verdict, problems in groups.items() if problems}


def is_problem(claim: CheckedClaim) -> bool:
    return claim.verdict != "supported" or bool(faulty_citations(claim))


def faulty_citations(claim: CheckedClaim) -> tuple[Citation, ...]:
    return tuple(citation for citation in claim.citations if citation.outcome not in ("backs", None))


def proof_of(claim: CheckedClaim) -> tuple[Evidence, ...]:
    if claim.verdict not in ("supported", "refuted") or claim.basis == "knowledge":
        return ()
    return tuple(
        claim.evidence[at] for at in _best_excerpt(claim, "supports" if claim.verdict == "supported" else "refutes")
    )


def leading_passages(claim: CheckedClaim) -> list[list[int]]:
    """The passages to show unfolded, by side: the best for and the best against or, short of a verdict, the nearest."""
    sides = [places for stance in ("supports", "refutes") if (places := _best_excerpt(claim, stance))]
    return sides or ([[0]] if claim.evidence and claim.verdict == "unverifiable" else [])


def _best_excerpt(claim: CheckedClaim, stance: str) -> list[int]:
    """The first passage of that stance, and those that were read together with it."""
    places = [at for at, each in enumerate(claim.evidence) if each.stance == stance]
    excerpt = claim.evidence[places[0]].excerpt if places else None
    return [at for at in places if claim.evidence[at].excerpt == excerpt] if excerpt else places[:1]
