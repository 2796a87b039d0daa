import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.chat import completion, last_message, rejection

from longcheck.claims.llm import LlmDecomposer
from longcheck.documents.markdown import parse_markdown

TEXT = "Ada Kell built the **Harrow Bridge** in 1902 and retired to Leeds. The bridge is not painted."
FIRST = "[1] Ada Kell built the Harrow Bridge in 1902.\n[1] Ada Kell retired to Leeds."
SECOND = "[2] The Harrow Bridge is not painted."
WHOLE = "Ada Kell built the Harrow Bridge in 1902 and retired to Leeds."


@pytest.fixture
def extract(connect):
    def extracted(text=TEXT, question="", **given):
        return LlmDecomposer(*connect(cache=False, **given)).extract(parse_markdown(text), question)

    return extracted


def marked(found, part):
    return [found.text[start:end] for start, end in part.spans]


def texts(found):
    return [claim.text for claim in found.claims]


@pytest.mark.parametrize(
    "reply",
    [
        f"{FIRST}\n{SECOND}",
        f"<think>[1] A draft about Leeds.</think>Here are the claims:\n```\n{FIRST}\n{SECOND}\n```",
        re.sub(r"\[(\d)\]", r"\1.", f"{FIRST}\n{SECOND}"),
        re.sub(r"\[\d\]", "-", f"{FIRST}\n{SECOND}"),
        FIRST.replace("[1] Ada Kell retired", "[2] Ada Kell retired") + "\n" + SECOND.replace("2", "3"),
        re.sub(r"\[\d\]|1902", r"**\g<0>**", f"{FIRST}\n{SECOND}"),
        f"Here are the claims about the Harrow Bridge:\n{FIRST}\n{SECOND}\nNote: the bridge is the Harrow Bridge.",
    ],
    ids=["plain", "wrapped", "numbered list", "bullets", "counted on", "bold", "remarks"],
)
def test_claims_are_tied_to_their_own_words(server, extract, reply):
    server.says(reply)
    found = extract()
    assert [(claim.text, marked(found, claim)) for claim in found.claims] == [
        ("Ada Kell built the Harrow Bridge in 1902.", ["Ada Kell built the **Harrow Bridge** in 1902"]),
        ("Ada Kell retired to Leeds.", ["retired to Leeds."]),
        ("The Harrow Bridge is not painted.", ["The bridge is not painted."]),
    ]
    assert (found.skipped, found.warnings) == ((), ())


@pytest.mark.parametrize(
    "first",
    [
        "",
        "[1] SKIP opinion",
        FIRST.replace("1902", "1907"),
        FIRST.replace(" in 1902", ""),
        FIRST.replace("Leeds", "York"),
        FIRST.replace("retired", "never retired"),
    ],
    ids=["passed over", "fact skipped", "year mended", "year lost", "name mended", "negated"],
)
def test_a_sentence_that_the_model_mishandles_is_checked_whole(server, extract, first):
    server.says(f"{first}\n{SECOND}")
    found = extract()
    assert texts(found) == [WHOLE, "The Harrow Bridge is not painted."]
    assert "checked whole" in found.warnings[0]


@pytest.mark.parametrize(
    ("sentence", "mended"),
    [
        ("Sydney is the largest city of Austria.", "Sydney is the largest city of Australia."),
        ("Marie Curie won three Nobel Prizes.", "Marie Curie won two Nobel Prizes."),
        ("France has 68 billion people.", "France has 68 million people."),
        ("The Earth is larger than the Sun.", "The Earth is smaller than the Sun."),
        ("青石桥全长三百米。", "青石桥全长五十米。"),
        ("青石桥不在河北。", "青石桥在河北。"),
        ("Die Brücke ist nicht grün gestrichen.", "Die Brücke ist grün gestrichen."),
    ],
)
def test_an_error_that_the_model_mends_is_still_checked(server, extract, sentence, mended):
    server.says(f"[1] {mended}")
    assert texts(extract(sentence)) == [sentence]


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Ada Kell, a German engineer, had two sons.", ["Ada Kell was from Germany.", "Ada Kell had two sons."]),
        ("The two owls hunt and nest in barns.", ["The owls hunt.", "The owls nest in barns."]),
        ("青石桥不仅很长，而且很宽。", ["青石桥很长。", "青石桥很宽。"]),
    ],
)
def test_a_faithful_rewording_is_kept(server, extract, text, claims):
    server.says("\n".join(f"[1] {claim}" for claim in claims))
    assert texts(extract(text)) == claims


def test_claims_keep_the_characters_that_the_prompt_fences_off(server, extract):
    server.says(lambda body: "\n".join(re.findall(r"^\[\d+\] .*", last_message(body), re.MULTILINE)))
    found = extract("A `List<String>` holds strings. The [INFO] line prints `2 ** 3 << 1` in full.")
    assert texts(found) == ["A List<String> holds strings.", "The [INFO] line prints 2 ** 3 << 1 in full."]
    assert not found.warnings


def test_a_lost_negation_is_noticed(server, extract):
    server.says(f"{FIRST}\n[2] The Harrow Bridge is painted.")
    assert texts(extract())[-1] == "The bridge is not painted."


@pytest.mark.parametrize(
    "reply", ["", "I'm sorry, I can't.", rejection(400, "No"), completion(FIRST[:-9], "length")], ids=str
)
def test_a_failure_loses_no_text(server, extract, reply):
    server.says(reply)
    found = extract()
    assert texts(found) == [WHOLE, "The bridge is not painted."]
    assert "(2)" in found.warnings[0]


def test_what_is_left_out_is_reported(server, extract):
    server.says("[1] Ada Kell built the Harrow Bridge in 1902.\n[2] SKIP opinion")
    found = extract(f"# Bridges\n\n{WHOLE} Green suits it.\n\n```\ncode\n```")
    assert [part.reason for part in found.skipped] == ["heading", "passed over by the model", "opinion", "code"]
    assert marked(found, found.skipped[1]) == ["retired to Leeds"]


def test_each_section_comes_with_the_question_and_the_text_before(server, extract):
    server.says("[1] Ada Kell was an engineer.", "[1] Ada Kell retired to Leeds.")
    found = extract(
        "# Life\n\nAda Kell was an engineer.\n\n# Age\n\nShe retired to Leeds.", "Who was she?", concurrency=1
    )
    assert texts(found) == ["Ada Kell was an engineer.", "Ada Kell retired to Leeds."]
    for words in ("Who was she?", "<heading>Age", "<earlier>Ada Kell was an engineer.", "[1] She retired"):
        assert words in last_message(server.bodies[1])


def test_cells_come_with_their_row_and_column(server, extract):
    server.says("[1] The Harrow Bridge opened in 1902.")
    found = extract("| Bridge | Opened |\n|---|---|\n| Harrow | 1902 |")
    assert "[1] (row: Bridge Harrow; column: Opened) 1902" in last_message(server.bodies[0])
    assert [(claim.text, marked(found, claim)) for claim in found.claims] == [
        ("The Harrow Bridge opened in 1902.", ["1902"])
    ]


def test_repeats_are_merged_and_citations_kept(server, extract):
    server.says("[1] Owls hunt at night.\n[2] Owls hunt at night.")
    [claim] = extract("Owls hunt at night.[1] At night, owls hunt.\n\n[1]: https://example.org/owls").claims
    assert (len(claim.spans), [cited.url for cited in claim.citations]) == (2, ["https://example.org/owls"])


def test_chinese(server, extract):
    server.says("[1] 青石桥建于1902年。\n[1] 青石桥全长三百米。")
    found = extract("青石桥建于1902年，全长三百米。")
    assert [marked(found, claim) for claim in found.claims] == [["青石桥建于1902年"], ["全长三百米。"]]


def test_a_long_text_goes_in_pieces_that_fit(server, extract):
    server.says(lambda body: "\n".join(re.findall(r"^\[\d+\] .*", last_message(body), re.MULTILINE)))
    sentences = [f"Pier {number} of the bridge stands on granite." for number in range(60)]
    found = extract(" ".join(sentences), context_tokens=1024)
    assert (texts(found), found.warnings) == (sentences, ())
    assert all(len(str(body["messages"])) / 4 + body["max_tokens"] < 1024 for body in server.bodies)


WORDS = [*WHOLE.split(), "\n[1] ", "\n[2] ", "\n[9] ", "\n", "SKIP", "not", "painted", "bridge", "York", "7", "桥"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_whatever_the_model_says_every_sentence_is_accounted_for(server, extract, reply):
    server.says(f"[1] {reply}")
    found = extract()
    spans = [span for part in (*found.claims, *found.skipped) for span in part.spans]
    assert all(0 <= start < end <= len(TEXT) for start, end in spans)
    assert any(end > TEXT.index("The bridge") for _, end in spans)
    assert "1902" in " ".join(texts(found))
