"""Claims from answers as chat models write them."""

import threading

import pytest

import longcheck
from longcheck.report.markdown import fix_list


@pytest.mark.parametrize("wrap", ["{}", "```json\n{}\n```"])
def test_an_answer_in_json_gives_its_text_and_fields_and_no_punctuation(extract, wrap):
    text = wrap.format('{"answer": "Owls nest in barns.", "town": "Harn", "population": 5200}')
    claims = extract(text).claims
    assert claims[0].text == "Owls nest in barns."
    assert text[slice(*claims[0].spans[0])].startswith("Owls nest in barns")
    assert any("5200" in claim.text and "Population" in claim.text for claim in claims)
    assert not any(mark in claim.text for claim in claims for mark in '{}"')


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The farm grows grains such as oats and rye.", ["oats", "rye"]),
        ("The pier closed because a storm broke its deck.", ["The pier closed", "A storm broke"]),
        ("The cafe serves soup, bread and cheese.", ["serves soup.", "serves bread.", "serves cheese."]),
    ],
)
def test_each_part_that_can_be_false_alone_has_its_own_claim(claims_of, text, wanted):
    claims = claims_of(text)
    assert len({next(claim for claim in claims if words in claim) for words in wanted}) == len(wanted)


@pytest.mark.parametrize(
    ("text", "never"),
    [
        ("Ida Marsh (1986–2013) led the choir.", "born"),
        ("- Adjusted EBITDA was $4 million.\n- The company hired 40 people.", "EBITDA hired"),
        ("| Plan | Per month |\n|---|---|\n| Just you | $96 |", "The per"),
    ],
)
def test_nothing_is_invented(claims_of, text, never):
    assert (claims := claims_of(text))
    assert not [claim for claim in claims if never in claim]


@pytest.mark.parametrize("text", ["And Then There Were None is a novel.", "Roe et al. (1998) counted 40 otters."])
def test_a_title_and_a_reference_stay_whole(claims_of, text):
    assert claims_of(text) == [text]


def test_this_is_given_what_it_points_to(claims_of):
    assert "dam" in claims_of("The dam holds back silt. This starves the delta.")[-1]


def test_the_share_that_was_not_checked_stands_beside_the_score():
    report = longcheck.check("Oslo has trams.\n\n```\nprint(123456)\n```", contexts=[], cache=False)
    assert report.unchecked == pytest.approx(11 / 23, abs=0.001)
    assert "48% of the text was not checked" in fix_list(report)


def test_a_client_that_has_left_stops_the_splitting():
    (left := threading.Event()).set()
    checker, text = longcheck.Checker(cache=False), "Ada left Delft and moved to Oslo."
    assert [len(checker.check(text, contexts=[], stop=stop).claims) for stop in (None, left)] == [2, 1]
