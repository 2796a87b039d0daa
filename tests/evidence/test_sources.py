import pytest

from longcheck.evidence.authority import Authority
from longcheck.evidence.candidates import Candidates
from longcheck.records import Passage


@pytest.mark.parametrize(
    ("url", "trust"),
    [
        ("https://www.nasa.gov/moon", 0.9),
        ("https://www.stats.gov.cn/", 0.9),
        ("https://www.pku.edu.cn/", 0.9),
        ("https://old.reddit.com/r/x", 0.3),
        ("https://nasa.gov.example.com/", 0.5),
        ("https://nasa.gov@example.com/nasa.gov", 0.5),
        ("https://notwikipedia.org/", 0.5),
        ("https://wiki.corp.example/", 0.95),
        ("http://[broken", 0.5),
    ],
)
def test_a_page_is_judged_by_its_host(url, trust):
    assert Authority({"corp.example": 0.95}).of(Passage("", url)) == trust


def test_own_files_are_trusted():
    assert Authority({}).of(Passage("", "file:///notes.md", own=True)) == 1


def test_copies_of_a_passage_count_once_as_the_most_authoritative():
    blog, ministry, other = (
        Passage("The lock is 4.5 m deep.[3]", "https://locks.blogspot.com/"),
        Passage("the lock is  4.5 m deep", "https://rivers.gov/"),
        Passage("The lock is 45 m deep.", "https://other.example/"),
    )
    assert Candidates("").unseen([blog, ministry, other], Authority({})) == [ministry, other]
