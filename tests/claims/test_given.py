import pytest

from longcheck.claims.given import given_claims
from longcheck.documents.markdown import parse_markdown
from longcheck.errors import InputError
from longcheck.records import Citation, Claim


def test_claims_alone_make_the_text():
    document, extraction = given_claims(["Hi! 😊 A and B.", "# not *markup*", "Hi! 😊 A and B."], None)
    assert document.text == extraction.text == "Hi! 😊 A and B.\n# not *markup*\nHi! 😊 A and B."
    assert [(claim.text, claim.spans) for claim in extraction.claims] == [
        ("Hi! 😊 A and B.", ((0, 14), (30, 44))),
        ("# not *markup*", ((15, 29),)),
    ]


def test_spans_from_another_text_are_replaced_and_citations_kept():
    cited = (Citation(marker="[1]", url="https://a.example/"),)
    _, extraction = given_claims([Claim(text="Oslo is old.", spans=((90, 99),), citations=cited)], None)
    assert extraction.claims == (Claim(text="Oslo is old.", spans=((0, 12),), citations=cited),)


def test_strings_are_found_in_the_document_when_they_are_there():
    document = parse_markdown("Oslo is\nold, they say. It began in 1950.")
    _, extraction = given_claims(["It began in 1950.", "Oslo is old.", "It began in 19", "Bern is new."], document)
    assert [claim.spans for claim in extraction.claims] == [((23, 40),), ((0, 11),), (), ()]


@pytest.mark.parametrize("span", [(0, 13), (-1, 4), (5, 2)])
def test_a_span_outside_the_document_is_refused(span):
    with pytest.raises(InputError, match="claim 2: span"):
        given_claims(["Oslo", Claim(text="Oslo is old.", spans=(span,))], parse_markdown("Oslo is old."))


def test_an_empty_claim_is_refused():
    with pytest.raises(InputError, match="claim 1 is empty"):
        given_claims([" "], None)


@pytest.mark.parametrize("pair", [("It is -5 °C.", "It is 5 °C."), ("It uses C++.", "It uses C."), ("1.5 m", "15 m")])
def test_claims_that_differ_in_a_symbol_are_not_merged(pair):
    assert len(given_claims(pair, None)[1].claims) == 2
