import pytest

from longcheck.text.sentences import sentence_spans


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
