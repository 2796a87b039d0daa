"""The confidence-guided loop: assess, and search again only while unsure."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from longcheck.errors import CheckError
from longcheck.evidence.builder import CitedPages
from longcheck.evidence.candidates import HITS, Candidates, Find
from longcheck.records import CheckedClaim, Claim, Step
from longcheck.retrieval.retriever import Retriever
from longcheck.verify.claim_state import ClaimState
from longcheck.verify.reasoner import Reasoner, ReasonerInput
from longcheck.verify.repeats import Repeats

_WAVE = 8
# On the web, waves are kept to this share of a text, so that later claims can use the pages read for earlier ones.
_WAVES_ON_THE_WEB = 6
_RESULTS_COMPARED = 3


@dataclass(frozen=True)
class Agent:
    reasoner: Reasoner
    weigh: Callable[[Sequence[Find], CitedPages], None]
    repeats: Repeats
    refusal: Callable[[str], CheckError | None]
    """Why the reasoner cannot judge a claim at all, if it cannot."""
    threshold: float
    max_searches: int
    rereads: bool = False
    """Whether follow-up queries go to the pages already read first. Not an LLM's: it asks for what they lack."""


@dataclass(frozen=True)
class Investigation:
    """One agent at work on one document."""

    agent: Agent
    retriever: Retriever
    on_the_web: bool
    deadline: float | None

    def run(self, claims: Sequence[Claim]) -> Iterator[dict[int, CheckedClaim]]:
        """Yield each wave's results by claim number. What a claim sees depends on the text's order alone."""
        size = max(1, min(_WAVE, len(claims) // _WAVES_ON_THE_WEB)) if self.on_the_web else _WAVE
        waves = -(-len(claims) // size)
        for first in range(waves):
            # Neighbours tend to need the same pages, so they go in different waves.
            wave = {at: ClaimState(claims[at], Candidates(claims[at].text)) for at in range(first, len(claims), waves)}
            self._settle(list(wave.values()))
            yield {at: state.outcome(self.agent.threshold) for at, state in wave.items()}

    def _settle(self, states: Sequence[ClaimState]) -> None:
        for state in states:
            state.error = self.agent.refusal(state.claim.text)
        states = self._still_open(states)
        self.agent.weigh(
            [
                Find(state.candidates, state.claim.text, self.retriever.recall(state.claim.text, HITS))
                for state in states
            ],
            self.retriever.cited,
        )
        self._assess(states)
        while states := self._still_open(states):
            searching = [state for state in states if self._take_query(state)]
            answered = self._ask_pages_read([state for state in searching if len(state.queries) > 1])
            self._search([state for state in searching if state not in answered])
            self._assess([state for state in searching if not state.error], unsearched=answered)

    def _ask_pages_read(self, states: Sequence[ClaimState]) -> list[ClaimState]:
        """Put each follow-up query to the pages already read. Gives the cases that need no new search."""
        if not self.agent.rereads:
            return []
        finds = {
            state: Find(state.candidates, state.queries[-1], self.retriever.recall(state.queries[-1], HITS))
            for state in states
        }
        self.agent.weigh([find for find in finds.values() if find.hits], self.retriever.cited)
        # Once a search has found pages on the subject, another one mostly finds them again.
        return [state for state, find in finds.items() if find.hits and state.candidates.has_found_its_subject]

    def _still_open(self, states: Sequence[ClaimState]) -> list[ClaimState]:
        still_open = [state for state in states if state.is_open]
        if self.deadline is None or time.monotonic() < self.deadline:
            return still_open
        for state in still_open:
            state.error = CheckError("time_limit", "the time limit came before this claim was settled")
        return []

    def _assess(self, states: Sequence[ClaimState], unsearched: Sequence[ClaimState] = ()) -> None:
        for state in states:
            if state.is_open and len(state.queries) >= self.agent.max_searches:
                state.stop = "search_limit"
        reasoner_inputs = [
            ReasonerInput(state.claim.text, state.candidates.pool, tuple(state.queries), not state.is_open)
            for state in states
        ]
        for state, assessment in zip(states, self.agent.reasoner.assess(reasoner_inputs), strict=True):
            if isinstance(assessment, CheckError):
                state.error = assessment
                continue
            state.assessment = assessment
            if state.queries or assessment.confidence or state.candidates.relevance:
                query = state.queries[-1] if state.queries and state not in unsearched else None
                state.steps.append(Step(query=query, confidence=round(assessment.confidence, 4)))
            if assessment.confidence >= self.agent.threshold:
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
        elif self.agent.repeats.of(query, state.queries):
            state.stop = "repeated_query"
        elif state.results and self.agent.repeats.of(state.results[-1], state.results[:-1]):
            state.stop = "repeated_results"
        else:
            state.queries.append(query)
        return state.is_open

    def _search(self, states: Sequence[ClaimState]) -> None:
        self.retriever.prefetch([state.queries[-1] for state in states])
        # One claim's pages are weighed while the next one's are on their way; an index answers all at once.
        for group in [[state] for state in states] if self.on_the_web else [states]:
            finds = []
            for state, found in zip(
                group, self.retriever.search([state.queries[-1] for state in group], HITS), strict=True
            ):
                if isinstance(found, CheckError):
                    state.error = found
                else:
                    state.results.append(" ".join(passage.text for passage in found[:_RESULTS_COMPARED]))
                    finds.append(
                        Find(state.candidates, state.queries[-1] if state.queries[1:] else state.claim.text, found)
                    )
            self.agent.weigh(finds, self.retriever.cited)
