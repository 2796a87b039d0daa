"""The citation audit: does the page that the text cites for a claim say so?"""

from longcheck.errors import CheckError
from longcheck.evidence.candidates import HITS, Candidates, Find
from longcheck.records import CheckedClaim, Citation, Claim
from longcheck.retrieval.retriever import Retriever
from longcheck.verify.claim_state import ClaimState
from longcheck.verify.loop import Agent
from longcheck.verify.reasoner import ReasonerInput


def audit_citations(claim: CheckedClaim, agent: Agent, retriever: Retriever) -> CheckedClaim:
    """Each cited page is read alone, and has no part in the claim's own verdict."""
    if agent.refusal(claim.text) or (claim.error and claim.error.code in ("time_limit", "token_budget")):
        return claim
    urls = dict.fromkeys(citation.url for citation in claim.citations if citation.url)
    findings = {url: _finding(claim.text, url, agent, retriever) for url in urls}
    citations: list[Citation] = [each.model_copy(update=findings.get(each.url or "")) for each in claim.citations]
    return claim.model_copy(update={"citations": tuple(citations)})


def _finding(text: str, url: str, agent: Agent, retriever: Retriever) -> dict[str, str]:
    candidates = Candidates(text)
    try:
        agent.weigh([Find(candidates, text, retriever.open(url, text, HITS))], lambda urls, query: {})
    except CheckError as error:
        return {"outcome": "unopened", "problem": error.message}
    (assessment,) = agent.reasoner.assess([ReasonerInput(text, candidates.pool, final=True)])
    if isinstance(assessment, CheckError):
        return {"problem": assessment.message}
    checked = ClaimState(Claim(text=text), candidates, assessment=assessment).outcome(agent.threshold)
    if checked.basis != "evidence":
        return {"outcome": "silent"}
    return {"outcome": "backs" if checked.label else "contradicts", "passage": checked.evidence[0].text}
