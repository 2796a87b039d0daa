"""The citation audit: does the page that the text cites for a claim say so?"""

from dataclasses import dataclass

from longcheck.errors import CheckError
from longcheck.evidence.hits import HITS, Hits
from longcheck.evidence.scorer import EvidenceScorer
from longcheck.records import CheckedClaim, Citation, Claim
from longcheck.retrieval.retriever import Retriever
from longcheck.verify.claim_state import ClaimState
from longcheck.verify.reasoner import Reasoner, ReasonerInput


@dataclass(frozen=True)
class CitationAudit:
    reasoner: Reasoner
    scorer: EvidenceScorer
    threshold: float

    def audited(self, claim: CheckedClaim, retriever: Retriever) -> CheckedClaim:
        """Each cited page is read alone, and has no part in the claim's own verdict."""
        if claim.error and claim.error.code in ("time_limit", "token_budget"):
            return claim
        urls = dict.fromkeys(citation.url for citation in claim.citations if citation.url)
        findings = {url: self._finding(claim.text, url, retriever) for url in urls}
        citations: list[Citation] = [each.model_copy(update=findings.get(each.url or "")) for each in claim.citations]
        return claim.model_copy(update={"citations": tuple(citations)})

    def _finding(self, text: str, url: str, retriever: Retriever) -> dict[str, str]:
        try:
            hits = Hits(text, text, retriever.open(url, text, HITS))
        except CheckError as error:
            return {"outcome": "unopened", "problem": error.message}
        (pool,) = self.scorer.score(self.scorer.rank([hits]), cited={})
        (assessment,) = self.reasoner.assess([ReasonerInput(text, pool, final=True)])
        if isinstance(assessment, CheckError):
            return {"problem": assessment.message}
        checked = ClaimState(Claim(text=text), pool, assessment=assessment).outcome(self.threshold)
        if checked.basis != "evidence":
            return {"outcome": "silent"}
        passage = " … ".join(each.quote for each in checked.proof)
        return {"outcome": "backs" if checked.label else "contradicts", "passage": passage}
