"""The confidence-guided loop: assess, and search again only while unsure."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from longcheck.agent.case import Case
from longcheck.agent.inquiry import Inquiry, Reasoner
from longcheck.agent.repeats import Repeats
from longcheck.errors import CheckError
from longcheck.graph.builder import CitedPages
from longcheck.graph.dossier import HITS, Dossier, Find
from longcheck.records import CheckedClaim, Claim, Step
from longcheck.search.desk import Desk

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
    desk: Desk
    on_the_web: bool
    deadline: float | None

    def run(self, claims: Sequence[Claim]) -> Iterator[dict[int, CheckedClaim]]:
        """Yield each wave's results by claim number. What a claim sees depends on the text's order alone."""
        size = max(1, min(_WAVE, len(claims) // _WAVES_ON_THE_WEB)) if self.on_the_web else _WAVE
        waves = -(-len(claims) // size)
        for first in range(waves):
            # Neighbours tend to need the same pages, so they go in different waves.
            wave = {at: Case(claims[at], Dossier(claims[at].text)) for at in range(first, len(claims), waves)}
            self._settle(list(wave.values()))
            yield {at: case.outcome(self.agent.threshold) for at, case in wave.items()}

    def _settle(self, cases: Sequence[Case]) -> None:
        for case in cases:
            case.error = self.agent.refusal(case.claim.text)
        cases = self._still_open(cases)
        self.agent.weigh(
            [Find(case.dossier, case.claim.text, self.desk.recall(case.claim.text, HITS)) for case in cases],
            self.desk.cited,
        )
        self._assess(cases)
        while cases := self._still_open(cases):
            searching = [case for case in cases if self._take_query(case)]
            answered = self._ask_pages_read([case for case in searching if len(case.queries) > 1])
            self._search([case for case in searching if case not in answered])
            self._assess([case for case in searching if not case.error], unsearched=answered)

    def _ask_pages_read(self, cases: Sequence[Case]) -> list[Case]:
        """Put each follow-up query to the pages already read. Gives the cases that need no new search."""
        if not self.agent.rereads:
            return []
        finds = {case: Find(case.dossier, case.queries[-1], self.desk.recall(case.queries[-1], HITS)) for case in cases}
        self.agent.weigh([find for find in finds.values() if find.hits], self.desk.cited)
        # Once a search has found pages on the subject, another one mostly finds them again.
        return [case for case, find in finds.items() if find.hits and case.dossier.has_found_its_subject]

    def _still_open(self, cases: Sequence[Case]) -> list[Case]:
        still_open = [case for case in cases if case.is_open]
        if self.deadline is None or time.monotonic() < self.deadline:
            return still_open
        for case in still_open:
            case.error = CheckError("time_limit", "the time limit came before this claim was settled")
        return []

    def _assess(self, cases: Sequence[Case], unsearched: Sequence[Case] = ()) -> None:
        for case in cases:
            if case.is_open and len(case.queries) >= self.agent.max_searches:
                case.stop = "search_limit"
        inquiries = [
            Inquiry(case.claim.text, case.dossier.pool, tuple(case.queries), not case.is_open) for case in cases
        ]
        for case, assessment in zip(cases, self.agent.reasoner.assess(inquiries), strict=True):
            if isinstance(assessment, CheckError):
                case.error = assessment
                continue
            case.assessment = assessment
            if case.queries or assessment.confidence or case.dossier.relevance:
                query = case.queries[-1] if case.queries and case not in unsearched else None
                case.steps.append(Step(query=query, confidence=round(assessment.confidence, 4)))
            if assessment.confidence >= self.agent.threshold:
                case.stop = "confident"

    def _take_query(self, case: Case) -> bool:
        """Note the next query, or the reason why there is none. The last assessment then stands as the final one."""
        query = case.assessment.query if case.assessment else None
        if not self.desk.can_search:
            case.error = CheckError(
                "no_sources", "there is no place to look: give --sources, or a provider in --search"
            )
        elif not query:
            case.stop = "no_query"
        elif self.agent.repeats.of(query, case.queries):
            case.stop = "repeated_query"
        elif case.results and self.agent.repeats.of(case.results[-1], case.results[:-1]):
            case.stop = "repeated_results"
        else:
            case.queries.append(query)
        return case.is_open

    def _search(self, cases: Sequence[Case]) -> None:
        self.desk.prefetch([case.queries[-1] for case in cases])
        # One claim's pages are weighed while the next one's are on their way; an index answers all at once.
        for group in [[case] for case in cases] if self.on_the_web else [cases]:
            finds = []
            for case, found in zip(group, self.desk.search([case.queries[-1] for case in group], HITS), strict=True):
                if isinstance(found, CheckError):
                    case.error = found
                else:
                    case.results.append(" ".join(passage.text for passage in found[:_RESULTS_COMPARED]))
                    finds.append(Find(case.dossier, case.queries[-1] if case.queries[1:] else case.claim.text, found))
            self.agent.weigh(finds, self.desk.cited)
