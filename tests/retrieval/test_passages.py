from hypothesis import given
from hypothesis import strategies as st

from longcheck.records import Paragraph, ParsedPage
from longcheck.retrieval.passages import LONGEST_PASSAGE, split_passages


@given(st.lists(st.sampled_from(["Word", " ", " ", ". ", "。", "😀", "\n", "x" * 300, "; "]), max_size=40).map("".join))
def test_passages_are_verbatim_bounded_and_lose_nothing(text):
    passages = split_passages(ParsedPage(url="u", paragraphs=(Paragraph(text=text),)))
    assert all(each.text in text and 0 < len(each.text) <= LONGEST_PASSAGE for each in passages)
    assert "".join("".join(each.text for each in passages).split()) == "".join(text.split())
