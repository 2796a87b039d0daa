from dataclasses import replace

import pytest

from longcheck.checker.scoring import ScoringModels
from longcheck.evidence.hits import Hits
from longcheck.records import Link, Passage
from longcheck.settings import Settings

CLAIM = "The Esk Mill opened in 1854."
CITED = "https://mills.example/list"
PROOF = Passage(CLAIM, "https://valley.example/", links=(Link(url=CITED, text="a list"),))
ASIDE = Passage("Herons nest below the weir.", "https://birds.example/", links=(Link(url="https://herons.example/"),))


@pytest.fixture(scope="module")
def scorer():
    return ScoringModels(Settings(), print, quick=True).scorer


def test_scoring_gives_a_new_pool_and_changes_no_argument(scorer):
    [before] = scorer.score(scorer.rank([Hits(CLAIM, CLAIM, [ASIDE])]), {})
    ranking = scorer.rank([Hits(CLAIM, CLAIM, [PROOF], before)])
    [after] = scorer.score(ranking, {})
    assert before.supported < 0.5 < after.supported
    assert (before.candidates.passages, list(ranking.pools[0].candidates.nodes)) == ([ASIDE], [(ASIDE,)])
    assert scorer.score(ranking, {}) == [after]


def test_it_asks_for_what_relevant_passages_cite_and_reads_what_it_is_handed(scorer):
    ranking = scorer.rank([Hits(CLAIM, CLAIM, [ASIDE, PROOF])])
    assert ranking.links == {(CLAIM, PROOF): [CITED]}
    page = replace(PROOF, text="Esk Mill, 1854.", url=CITED, links=())
    for cited, expected in (({}, ("a list", False)), ({(CLAIM, PROOF): {CITED: page}}, (page.text, True))):
        [reference] = scorer.score(ranking, cited)[0].evidence[0].references
        assert (reference.text, reference.read) == expected


def pool_of_pages(scorer, *pages):
    passages = [Passage(text, url) for url, text in pages]
    return scorer.score(scorer.rank([Hits(CLAIM, CLAIM, passages)]), {})[0]


def test_one_stray_page_neither_refutes_nor_unsettles_what_others_support(scorer):
    pool = pool_of_pages(
        scorer,
        ("https://stray.example/", "The Esk Mill opened in 1891."),
        ("https://one.example/", "The Esk Mill was opened in 1854."),
        ("https://two.example/", "In 1854 the Esk Mill opened its doors."),
    )
    assert pool.supported >= 0.7
    assert {each.url for each in pool.evidence if each.stance == "refutes"} == {"https://stray.example/"}


def test_two_pages_of_like_standing_that_disagree_settle_nothing(scorer):
    pool = pool_of_pages(
        scorer, ("https://one.example/", CLAIM), ("https://two.example/", "The Esk Mill opened in 1891.")
    )
    assert max(pool.supported, pool.refuted) < 0.7
