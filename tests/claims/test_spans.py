import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from longcheck.claims.rules import RuleDecomposer
from longcheck.documents.markdown import parse_markdown

SENTENCES = [
    "Ada Reyl, a chemist, won the **Orm Prize** in 2009[1].",
    "The 🌉 bridge was built in 1900 and demolished in 1950.",
    "Owls 🦉 eat mice &amp; voles.",
    "Good luck!",
    "I'm sorry, but Mars has two moons.",
    "Is that so?",
    "这座桥长3.5公里。",
    "The mill sells:",
    "**Founded:** 2009",
    "dried eel",
    "Le Rhône est un fleuve qui traverse la Suisse.",
]
JOINTS = [" ", "\n\n", "\n- ", "\n  - ", "\n1. ", "\n\n## ", "\n\n> ", " 👨‍👩‍👧 ", "\r\n\r\n"]
documents = st.lists(st.tuples(st.sampled_from(JOINTS), st.sampled_from(SENTENCES)), max_size=6)
NOISE = [
    *"aB 1.,:;!?-—\"'()[]|*#>\n。：😊",
    "and ",
    "He ",
    "is ",
    "Yes",
    "- ",
    "[1]",
    "|--|--|\n",
    ", but ",
    "Here are ",
]
noise = st.lists(st.sampled_from(NOISE), max_size=25).map("".join)


def marked(extraction):
    return [span for entry in (*extraction.claims, *extraction.skipped) for span in entry.spans]


def words_of(extraction, claim):
    return [extraction.text[start:end] for start, end in claim.spans]


@given(parts=documents)
def test_no_sentence_goes_unmarked(extract, parts):
    text, places = "", []
    for joint, sentence in parts:
        places.append((len(text + joint), len(text + joint + sentence)))
        text += joint + sentence
    spans = marked(extract(text))
    for start, end in places:
        assert any(left < end and start < right for left, right in spans), text[start:end]


@given(parts=documents)
def test_a_claims_spans_hold_its_own_words(extract, parts):
    extraction = extract("".join(joint + sentence for joint, sentence in parts))
    for claim in extraction.claims:
        for words in words_of(extraction, claim):
            assert words == words.strip()
            assert any(word in claim.text.lower() for word in re.findall(r"\w+", words.lower()))


@given(text=noise, question=st.sampled_from(["", "Who is it?", "When", "?"]))
def test_any_text_gives_spans_within_it(extract, text, question):
    for extraction in (extract(text, question), RuleDecomposer(None).extract(parse_markdown(text), question)):
        assert all(0 <= start < end <= len(text) for start, end in marked(extraction))
        assert all(claim.spans and claim.text.strip() for claim in extraction.claims)


def test_claims_of_one_sentence_have_their_own_words(extract):
    extraction = extract("😊 Ada Reyl, a chemist, moved to Oslo and opened a **tea** shop.")
    assert {claim.text: words_of(extraction, claim) for claim in extraction.claims} == {
        "Ada Reyl moved to Oslo.": ["Ada Reyl", "moved to Oslo"],
        "Ada Reyl was a chemist.": ["a chemist"],
        "Ada Reyl opened a tea shop.": ["opened a **tea** shop."],
    }


def test_a_repeated_claim_counts_once_and_is_marked_twice(extract):
    extraction = extract("Oslo is in Norway. 🎉 Bern is small.\n\nOslo is in *Norway*![1]")
    oslo, _ = extraction.claims
    assert words_of(extraction, oslo) == ["Oslo is in Norway.", "Oslo is in *Norway*!"]
    assert [citation.marker for citation in oslo.citations] == ["[1]"]


def test_a_repeated_sentence_about_someone_else_is_another_claim(claims_of):
    claims = claims_of("Anna Berg is a judge. She lives in Oslo.\n\nMaria Lund is a poet. She lives in Oslo.")
    assert {"Anna Berg lives in Oslo.", "Maria Lund lives in Oslo."} < set(claims)


@pytest.mark.parametrize(
    "text",
    ["Oslo " + "=" * 50_000 + " is a city.", "Oslo is old, which " * 5_000 + "is true."],
    ids=["symbols", "clauses"],
)
def test_a_sentence_too_long_to_read_is_checked_in_parts(extract, text):
    claims = extract(text).claims
    assert max(len(claim.text) for claim in claims) <= 700
    assert min(claims[0].spans)[0] == 0
    assert max(end for claim in claims for _, end in claim.spans) >= len(text) - 1


def test_without_the_parser_sentences_stay_whole_and_the_user_is_told():
    text = "Ada left Oslo and moved to Bern.\n\nHer books include:\n- Salt"
    extraction = RuleDecomposer(None).extract(parse_markdown(text))
    assert [claim.text for claim in extraction.claims] == [
        "Ada left Oslo and moved to Bern.",
        "Her books include Salt.",
    ]
    assert "longcheck download" in extraction.warnings[0]
