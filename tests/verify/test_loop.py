import time

import pytest

from longcheck.errors import CheckError
from longcheck.evidence.scorer import Ranking
from longcheck.models.encoders import Encoders
from longcheck.records import Claim, Evidence, Passage
from longcheck.settings import Settings
from longcheck.verify.loop import LoopVerifier
from longcheck.verify.reasoner import Assessment
from longcheck.verify.repeats import Repeats

TOPICS = ["volcano height", "piano tuning", "salmon migration", "tax law", "chess openings", "bread flour"]
PROOF = (Evidence(text="proof", url="u", stance="supports", quality=1),)


class Script:
    """A reasoner whose confidence and query after each search are given."""

    def __init__(self, confidences, queries=TOPICS, evidence=PROOF):
        self.confidences, self.queries, self.evidence, self.finals = confidences, queries, evidence, []

    def assess(self, reasoner_inputs):
        self.finals += [each.final for each in reasoner_inputs]
        turns = [len(each.queries) for each in reasoner_inputs]
        return [
            Assessment("llm", 0.9, self.confidences[turn], self.evidence, query=self.queries[turn]) for turn in turns
        ]


class FakeRetriever:
    can_search = True

    def __init__(self, answer=lambda query: [Passage(f"A page on {query}.", "u")]):
        self.answer, self.asked = answer, []

    def recall(self, query, limit):
        return []

    def prefetch(self, queries=(), urls=()):
        pass

    def cited(self, urls, query):
        return {}

    def unread(self, queries):
        return None

    def search(self, queries, limit):
        self.asked += queries
        return [self.answer(query) for query in queries]


class NoScorer:
    def rank(self, found):
        return Ranking(tuple(hits.pool for hits in found), {})

    def score(self, ranking, cited):
        return list(ranking.pools)


@pytest.fixture(scope="module")
def verify():
    repeats = Repeats(Encoders(Settings(), print))

    def run(reasoner, retriever=None, deadline=None, claims=("A claim.",), on_the_web=True):
        verifier = LoopVerifier(reasoner, NoScorer(), repeats, threshold=0.7, max_searches=5, on_the_web=on_the_web)
        waves = verifier.verify([Claim(text=text) for text in claims], retriever or FakeRetriever(), deadline)
        return [claim for _, claim in sorted(item for wave in waves for item in wave.items())]

    return run


def test_it_answers_at_the_threshold_and_records_its_steps(verify):
    (claim,) = verify(Script([0, 0.69, 0.7]))
    assert (claim.verdict, claim.basis, claim.stop) == ("supported", "evidence", "confident")
    assert [(step.query, step.confidence) for step in claim.steps] == [(TOPICS[0], 0.69), (TOPICS[1], 0.7)]


def test_a_confident_model_needs_no_search_and_is_marked_as_knowledge(verify):
    retriever = FakeRetriever()
    (claim,) = verify(Script([0.95], evidence=()), retriever)
    assert (claim.verdict, claim.basis, retriever.asked) == ("supported", "knowledge", [])


def test_with_the_web_off_the_sources_are_searched_before_the_model_is_asked(verify):
    reasoner, retriever = Script([0, 0.9]), FakeRetriever()
    verify(reasoner, retriever, on_the_web=False)
    assert (retriever.asked, len(reasoner.finals)) == (["A claim."], 1)


def test_after_five_searches_a_final_assessment_decides(verify):
    reasoner, retriever = Script([0.3] * 6), FakeRetriever()
    (claim,) = verify(reasoner, retriever)
    assert (claim.verdict, claim.label, claim.basis, claim.stop) == ("unverifiable", True, None, "search_limit")
    assert (retriever.asked, reasoner.finals) == (TOPICS[:5], [False] * 5 + [True])


def test_a_reworded_query_ends_the_loop(verify):
    retriever = FakeRetriever()
    (claim,) = verify(Script([0.3] * 2, ["height of the Eiffel Tower", "how tall is the Eiffel Tower"]), retriever)
    assert (claim.stop, len(retriever.asked)) == ("repeated_query", 1)


def test_repeated_results_end_the_loop(verify):
    retriever = FakeRetriever(lambda query: [Passage("Always the same page.", "u")])
    (claim,) = verify(Script([0.3] * 3), retriever)
    assert (claim.stop, len(retriever.asked)) == ("repeated_results", 2)


@pytest.mark.parametrize("failing", TOPICS[:2])
def test_a_failed_search_in_any_round_is_no_verdict(verify, failing):
    retriever = FakeRetriever(lambda query: CheckError("blocked", "it was blocked") if query == failing else [])
    (claim,) = verify(Script([0.6] * 3), retriever)
    assert (claim.verdict, claim.label, claim.p_true, claim.error.code) == ("failed", None, None, "blocked")


def test_past_the_deadline_claims_fail_unsearched(verify):
    retriever = FakeRetriever()
    (claim,) = verify(Script([0.9]), retriever, deadline=time.monotonic() - 1)
    assert (claim.error.code, retriever.asked) == ("time_limit", [])


def test_every_claim_comes_back_once_and_in_order(verify):
    texts = [f"Claim {number}." for number in range(19)]
    assert [claim.text for claim in verify(Script([0.9]), claims=texts)] == texts
