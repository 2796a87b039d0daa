import pytest

from longcheck.evidence.guards import allowed_stances
from longcheck.records import Passage
from longcheck.text.values import compare_values

BOTH, NEITHER, ONLY_REFUTE = (True, True), (False, False), (False, True)


@pytest.mark.parametrize(
    ("claim", "text", "date", "allowed"),
    [
        ("A current is a flow of charge.", "A current is a flow of charge.", "2001-01-01", BOTH),
        ("Voss is now the mayor.", "Adler is the mayor.", "2001-01-01", NEITHER),
        ("Voss became mayor in 2015.", "Adler is the mayor.", "2001-01-01", NEITHER),
        ("Exactly 4,037 people came.", "About 4,000 people came.", None, NEITHER),
        ("Take up to 8 tablets.", "Take up to 4 tablets.", None, NEITHER),
        ("It opened in 1901 and is 400 m tall.", "It opened in 1889 and is 330 m tall.", None, ONLY_REFUTE),
    ],
)
def test_what_a_passage_may_prove(claim, text, date, allowed):
    found = allowed_stances(claim, Passage(text, "url", date=date), compare_values(claim, text))
    assert (found.may_support, found.may_refute) == allowed
