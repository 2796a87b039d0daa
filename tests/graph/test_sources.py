import pytest
from hypothesis import given
from hypothesis import strategies as st

from longcheck.documents.sentences import sentence_spans
from longcheck.graph.authority import Authority
from longcheck.graph.dossier import Dossier
from longcheck.records import Paragraph, ParsedPage, Passage
from longcheck.search.passages import LONGEST_PASSAGE, split_passages
from longcheck.search.terms import terms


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
    assert Authority({"corp.example": 0.95}).of(url) == trust


def test_own_files_are_trusted():
    assert Authority({}).of("file:///notes.md", own=True) == 1


def test_copies_of_a_passage_count_once():
    texts = ["The lock is 4.5 m deep.[3]", "the lock is  4.5 m deep", "The lock is 45 m deep."]
    fresh = Dossier("").unseen(Passage(text, f"https://{at}.example") for at, text in enumerate(texts))
    assert [passage.text for passage in fresh] == [texts[0], texts[2]]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Amis joined the U.S. Army.", "He left in 1932.[1]", "It cost $3.50."],
        ["J. A. Pike lives in the U.S.", "She is no. 4 on the list!", '"Why?" he asked.'],
        ["营收为3.75亿元。", "真的吗？", "是的。"],
    ],
)
def test_sentences(sentences):
    text = (" " if sentences[0].isascii() else "").join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_terms_fold_accents_case_endings_and_thousands():
    assert terms("The Cafés opened 1,000") == terms("cafe OPENING 1000")
    assert terms("北京大学") == ["北京", "京大", "大学"]


@given(st.lists(st.sampled_from(["Word", " ", " ", ". ", "。", "😀", "\n", "x" * 300, "; "]), max_size=40).map("".join))
def test_passages_are_verbatim_bounded_and_lose_nothing(text):
    passages = split_passages(ParsedPage(url="u", paragraphs=(Paragraph(text=text),)))
    assert all(each.text in text and 0 < len(each.text) <= LONGEST_PASSAGE for each in passages)
    assert "".join("".join(each.text for each in passages).split()) == "".join(text.split())
