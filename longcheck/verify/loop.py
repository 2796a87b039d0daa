"""The confidence-guided loop: assess, and search again only while unsure."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from longcheck.errors import CheckError
from longcheck.evidence.hits import HITS, Hits
from longcheck.evidence.quotes import narrowed_to
from longcheck.evidence.scorer import EvidenceScorer
from longcheck.records import CheckedClaim, Claim, Passage, Step
from longcheck.retrieval.retriever import Retriever
from longcheck.text.values import values_in
from longcheck.verify.citations import CitationAudit
from longcheck.verify.claim_state import ClaimState
from longcheck.verify.reasoner import Reasoner, ReasonerInput
from longcheck.verify.repeats import Repeats

_WAVE = 8
# On the web, waves are kept to this share of a text, so that later claims can use the pages read for earlier ones.
_WAVES_ON_THE_WEB = 6
_RESULTS_COMPARED = 3


@dataclass(frozen=True)
class LoopVerifier:
    """The verifier of both engines, which differ in their reasoner."""

    reasoner: Reasoner
    scorer: EvidenceScorer
    repeats: Repeats
    threshold: float
    max_searches: int
    on_the_web: bool = False
    check_citations: bool = False
    """Whether cited pages are audited even with the web off."""
    refusal: Callable[[str], CheckError | None] = lambda claim: None
    """Why the reasoner cannot judge a claim at all, if it cannot."""
    rereads: bool = False
    """Whether follow-up queries go to the pages already read first. Not an LLM's: it asks for what they lack."""
    sentences: Mapping[str, str] = field(default_factory=dict)
    """By a claim's text, the sentence that it was split from. A sentence that is supported whole settles its claims."""
    reviewer: Reasoner | None = None
    """It has the last word on the claims that the reasoner does not find supported, on the evidence already found."""

    def verify(
        self, claims: Sequence[Claim], retriever: Retriever, deadline: float | None = None
    ) -> Iterator[dict[int, CheckedClaim]]:
        """A wave at a time. What a claim sees depends on the text's order alone."""
        retriever.prefetch(urls=[each.url for claim in claims for each in claim.citations if each.url])
        loop = _Loop(self, retriever, deadline)
        first_look = _Loop(replace(self, max_searches=min(1, self.max_searches)), retriever, deadline)
        size = max(1, min(_WAVE, len(claims) // _WAVES_ON_THE_WEB)) if self.on_the_web else _WAVE
        waves = -(-len(claims) // size)
        wholes: dict[str, CheckedClaim] = {}
        doubtful: dict[int, ClaimState] = {}
        for first in range(waves):
            # Neighbours tend to need the same pages, so they go in different waves.
            wave = {at: claims[at] for at in range(first, len(claims), waves)}
            sentences = {at: self.sentences[claim.text] for at, claim in wave.items() if claim.text in self.sentences}
            unread = [text for text in dict.fromkeys(sentences.values()) if text not in wholes]
            for state in first_look.check([Claim(text=text) for text in unread]):
                wholes[state.claim.text] = state.outcome(self.threshold)
            done = {
                at: _as_part_of(wholes[text], claims[at])
                for at, text in sentences.items()
                if wholes[text].verdict == "supported"
            }
            rest = [at for at in wave if at not in done]
            for at, state in zip(rest, loop.check([claims[at] for at in rest]), strict=True):
                checked = state.outcome(self.threshold)
                if self.reviewer and checked.verdict in ("refuted", "unverifiable") and checked.evidence:
                    doubtful[at] = state
                else:
                    done[at] = checked
            yield {at: self._audited(done[at], retriever) for at in sorted(done)}
        if self.reviewer and doubtful:
            loop.review([doubtful[at] for at in sorted(doubtful)], self.reviewer)
            yield {at: self._audited(state.outcome(self.threshold), retriever) for at, state in doubtful.items()}

    def _audited(self, claim: CheckedClaim, retriever: Retriever) -> CheckedClaim:
        if not (self.on_the_web or self.check_citations) or self.refusal(claim.text):
            return claim
        return CitationAudit(self.reasoner, self.scorer, self.threshold).audited(claim, retriever)


def _as_part_of(sentence: CheckedClaim, claim: Claim) -> CheckedClaim:
    evidence, working = narrowed_to(claim.text, sentence.evidence), sentence.working if values_in(claim.text) else None
    return sentence.model_copy(update=dict(claim) | {"evidence": evidence, "working": working})


@dataclass(frozen=True)
class _Loop:
    """The loop over one document's claims. It does all the fetching."""

    verifier: LoopVerifier
    retriever: Retriever
    deadline: float | None

    def check(self, claims: Sequence[Claim]) -> list[ClaimState]:
        states = [ClaimState(claim) for claim in claims]
        self._settle(states)
        for state in states:
            if not state.error and state.stop != "confident":
                state.error = self.retriever.unread(state.queries)
        return states

    def review(self, states: Sequence[ClaimState], reviewer: Reasoner) -> None:
        for state in states:
            state.stop = None
        states = self._still_open(states)
        inputs = [ReasonerInput(state.claim.text, state.pool, final=True) for state in states]
        for state, assessment in zip(states, reviewer.assess(inputs), strict=True):
            if isinstance(assessment, CheckError):
                state.error = assessment
                continue
            state.assessment = assessment
            state.steps.append(Step(query=None, confidence=round(assessment.confidence, 4)))
            state.stop = "confident" if assessment.confidence >= self.verifier.threshold else "no_query"

    def _settle(self, states: Sequence[ClaimState]) -> None:
        for state in states:
            state.error = self.verifier.refusal(state.claim.text)
        states = self._still_open(states)
        if self.retriever.can_search and self.verifier.max_searches and not self.verifier.on_the_web:
            # Looking into the sources costs less than asking whether to.
            for state in states:
                state.queries.append(state.claim.text)
            self._search(states)
        else:
            self._score({state: (state.claim.text, self.retriever.recall(state.claim.text, HITS)) for state in states})
        self._assess([state for state in states if not state.error])
        while states := self._still_open(states):
            searching = [state for state in states if self._take_query(state)]
            answered = self._ask_pages_read([state for state in searching if len(state.queries) > 1])
            answered += [state for state in searching if self._needs_no_first_search(state)]
            self._search([state for state in searching if state not in answered])
            self._assess([state for state in searching if not state.error], unsearched=answered)

    def _score(self, found: Mapping[ClaimState, tuple[str, Sequence[Passage]]]) -> None:
        """Bring each claim's pool up to date with a query's passages, and the pages that the best of them cite."""
        scorer = self.verifier.scorer
        ranking = scorer.rank(
            [Hits(state.claim.text, query, passages, state.pool) for state, (query, passages) in found.items()]
        )
        cited = {
            (claim, passage): self.retriever.cited(urls, claim) for (claim, passage), urls in ranking.links.items()
        }
        for state, pool in zip(found, scorer.score(ranking, cited), strict=True):
            state.pool = pool

    def _ask_pages_read(self, states: Sequence[ClaimState]) -> list[ClaimState]:
        """Put each follow-up query to the pages already read. Gives the claims that need no new search."""
        if not self.verifier.rereads:
            return []
        found = {
            state: (state.queries[-1], passages)
            for state in states
            if (passages := self.retriever.recall(state.queries[-1], HITS))
        }
        self._score(found)
        # Once a search has found pages on the subject, another one mostly finds them again.
        return [state for state in found if state.pool.candidates.has_found_its_subject]

    def _needs_no_first_search(self, state: ClaimState) -> bool:
        is_from_the_web = any(not passage.own for passage in state.pool.candidates.passages)
        is_first = self.verifier.rereads and len(state.queries) == 1
        return is_first and is_from_the_web and state.pool.candidates.has_its_very_passage

    def _still_open(self, states: Sequence[ClaimState]) -> list[ClaimState]:
        still_open = [state for state in states if state.is_open]
        if self.deadline is None or time.monotonic() < self.deadline:
            return still_open
        for state in still_open:
            state.error = CheckError("time_limit", "the time limit came before this claim was settled")
        return []

    def _assess(self, states: Sequence[ClaimState], unsearched: Sequence[ClaimState] = ()) -> None:
        for state in states:
            if state.is_open and len(state.queries) >= self.verifier.max_searches:
                state.stop = "search_limit"
        inputs = [
            ReasonerInput(state.claim.text, state.pool, tuple(state.queries), not state.is_open) for state in states
        ]
        for state, assessment in zip(states, self.verifier.reasoner.assess(inputs), strict=True):
            if isinstance(assessment, CheckError):
                state.error = assessment
                continue
            state.assessment = assessment
            if state.queries or assessment.confidence or state.pool.candidates.relevance:
                query = state.queries[-1] if state.queries and state not in unsearched else None
                state.steps.append(Step(query=query, confidence=round(assessment.confidence, 4)))
            if assessment.confidence >= self.verifier.threshold:
                state.stop = "confident"

    def _take_query(self, state: ClaimState) -> bool:
        """Note the next query, or the reason why there is none. The last assessment then stands as the final one."""
        query = state.assessment.query if state.assessment else None
        if not self.retriever.can_search:
            state.error = CheckError(
                "no_sources", "there is no place to look: give --sources, or a provider in --search"
            )
        elif not query:
            state.stop = "no_query"
        elif self.verifier.repeats.of(query, state.queries):
            state.stop = "repeated_query"
        elif state.results and self.verifier.repeats.of(state.results[-1], state.results[:-1]):
            state.stop = "repeated_results"
        else:
            state.queries.append(query)
        return state.is_open

    def _search(self, states: Sequence[ClaimState]) -> None:
        self.retriever.prefetch([state.queries[-1] for state in states])
        # One claim's pages are scored while the next one's are on their way; an index answers all at once.
        for group in [[state] for state in states] if self.verifier.on_the_web else [states]:
            found = {}
            outcomes = self.retriever.search([state.queries[-1] for state in group], HITS)
            for state, outcome in zip(group, outcomes, strict=True):
                if isinstance(outcome, CheckError):
                    state.error = outcome
                else:
                    state.results.append(" ".join(passage.text for passage in outcome[:_RESULTS_COMPARED]))
                    found[state] = (state.queries[-1] if state.queries[1:] else state.claim.text, outcome)
            self._score(found)
