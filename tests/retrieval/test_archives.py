import sys

import pytest
from support.archives import write_archive

from longcheck import Checker
from longcheck.errors import InputError

ARTICLES = {
    "Skerry Lighthouse": "The Skerry Lighthouse guards the Holm strait.\nThe Skerry Lighthouse was finished in 1871.",
    "Edda Marlow": "Edda Marlow was a keeper.\nShe bred puffins and wrote a history of the strait.",
    **{f"Tower {number}": f"Tower {number} is a lighthouse that was finished in 1905." for number in range(20)},
}


@pytest.fixture(autouse=True)
def lookups():
    """The encoders may have to be downloaded."""


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "shelf").mkdir()
    return write_archive(tmp_path / "shelf/wiki.zim", ARTICLES, Source="wiki.example.org", Scraper="mwoffliner 1.14")


def test_true_and_false_claims_meet_their_article(archive):
    report = Checker(sources=archive).check(
        claims=["The Skerry Lighthouse was finished in 1871.", "The Skerry Lighthouse was finished in 1905."]
    )
    assert [claim.verdict for claim in report.claims] == ["supported", "refuted"]
    quotes = {(claim.evidence[0].url, claim.evidence[0].date) for claim in report.claims}
    assert quotes == {("https://wiki.example.org/wiki/Skerry_Lighthouse", "2025-06-01")}


@pytest.mark.parametrize(
    "query", ["Edda Marlow's lighthouse was finished in 1905.", "A keeper bred walruses and wrote a history in 1905."]
)
def test_the_subject_is_found_by_its_name_or_by_rare_words(archive, retriever, query):
    (found,) = retriever(sources=archive.parent).search([query], 20)
    assert any(each.title == "Edda Marlow" and each.archived and not each.own for each in found)


def test_another_archive_is_another_source(archive, factory):
    before = factory(sources=archive).fingerprint()
    assert factory(sources=archive).fingerprint() == before
    assert factory(sources=write_archive(archive, {"Holm": "An island."})).fingerprint() != before


@pytest.mark.parametrize("cause", ["not all of one", "no full-text index", "'zim' extra"])
def test_an_archive_that_cannot_be_used_says_why(archive, retriever, monkeypatch, cause):
    if cause == "not all of one":
        archive.write_bytes(archive.read_bytes()[:2000])
    elif cause == "no full-text index":
        write_archive(archive, ARTICLES, indexed=False)
    else:
        monkeypatch.setitem(sys.modules, "libzim", None)
    with pytest.raises(InputError, match=cause):
        retriever(sources=archive)
    (archive.parent / "note.txt").write_text("A note.")
    assert cause in retriever(sources=archive.parent).warnings[0]
