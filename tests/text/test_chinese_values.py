import pytest
from hypothesis import given
from hypothesis import strategies as st

from longcheck.text.values import compare_values, values_in


@pytest.mark.parametrize(
    ("claim", "source", "outcome"),
    [
        ("投资十二亿元", "投资12亿元", "agrees"),
        ("有三万五千人", "有3.5万人", "agrees"),
        ("有三万五人", "有35000人", "agrees"),
        ("有三万零五人", "有30005人", "agrees"),
        ("产值1.2万亿元", "产值12000亿元", "agrees"),
        ("增长了百分之十五", "增长了15%", "agrees"),
        ("全长3.2公里", "全长3200米", "agrees"),
        ("全长3.2公里", "It is 3,200 metres long", "agrees"),
        ("于二〇〇七年建成", "于2007年10月建成", "agrees"),
        ("于２００７年建成", "于2007年建成", "agrees"),
        ("有两千多名学生", "有2300名学生", "agrees"),
        ("投资12万元", "投资12亿元", "differs"),
        ("于2007年9月建成", "于2007年10月建成", "differs"),
        ("增长了百分之五", "增长了15%", "differs"),
        ("设有八条车道", "设有六条车道", "differs"),
    ],
)
def test_comparing(claim, source, outcome):
    assert [each.outcome for each in compare_values(claim, source)] == [outcome]


@pytest.mark.parametrize("text", ["三亚是一个城市", "十分重要", "千万不要去", "四川的百姓", "万一下雨"])
def test_words_that_hold_a_numeral_are_no_values(text):
    assert not values_in(text)


@given(st.text("一二两十百千万亿点零年月日米元第约多至之分0123456789.,% ", max_size=30))
def test_each_value_is_the_text_at_its_span(text):
    assert all(text[slice(*value.span)] == value.text for value in values_in(text))


def test_the_rival_is_the_value_beside_the_same_words():
    [comparison] = compare_values("大桥于2009年建成通车", "工程于2003年动工，2007年10月建成通车")
    assert comparison.rival.text == "2007年10月"
