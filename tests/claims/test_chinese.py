import pytest

from longcheck import Checker


@pytest.fixture(scope="module")
def checker():
    return Checker(search="none", cache=False)


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("青石桥位于岚州，建于1907年，全长120米。", ["青石桥位于岚州", "青石桥建于1907年", "青石桥全长120米"]),
        ("岚州是一座港口城市，其面积为300平方公里。", ["岚州是一座港口城市", "岚州的面积为300平方公里"]),
        ("青石桥位于岚州。它建于1907年。", ["青石桥位于岚州", "青石桥建于1907年"]),
        ("如果青石桥是石桥，可以通行卡车。", ["如果青石桥是石桥，可以通行卡车"]),
        ("岚州有一座古塔，建于1907年。", ["岚州有一座古塔，建于1907年"]),
    ],
)
def test_a_clause_is_split_off_only_where_it_can_stand_alone(checker, text, claims):
    found = checker.extract(text).claims
    assert [claim.text.rstrip("。") for claim in found] == claims
    assert all(claim.text.rstrip("。")[-3:] in text[slice(*max(claim.spans))] for claim in found)


def test_an_announcement_is_no_claim(checker):
    found = checker.extract("好的，下面介绍一下青石桥。青石桥位于岚州。")
    assert [claim.text for claim in found.claims] == ["青石桥位于岚州。"]
