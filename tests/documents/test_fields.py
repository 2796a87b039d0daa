import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from longcheck.documents.pages import parse_page
from longcheck.records import Page

SHOPS = [
    {"shop": "Café Lune", "openLate": True, "owner_name": None, "seats": 40},
    {"shop": "Oak's", "openLate": False, "owner_name": 'Ann "Oak" Lee', "seats": 12},
]
CELLS = [
    (("shop", "Café Lune"), ("open Late", "yes"), ("owner name", "unknown"), ("seats", "40")),
    (("shop", "Oak's"), ("open Late", "no"), ("owner name", 'Ann "Oak" Lee'), ("seats", "12")),
]


def paragraphs(text):
    return parse_page(Page(text=text), own=True).paragraphs


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(SHOPS),
        json.dumps(SHOPS, indent=2, ensure_ascii=False),
        "\ufeff" + json.dumps(SHOPS, indent="\t").replace("\n", "\r\n"),
        json.dumps(SHOPS, separators=(",", ":")),
        json.dumps(SHOPS, indent=2).replace("\n  }", ",\n  }"),
        "\n".join(map(json.dumps, SHOPS)) + "\n",
        repr(SHOPS),
        json.dumps({"shops": SHOPS}),
    ],
    ids=["one line", "indented", "windows", "compact", "trailing commas", "lines", "python", "wrapped"],
)
def test_records_are_rows_with_verbatim_text_however_they_are_written(text):
    found = paragraphs(text)
    assert [each.cells for each in found] == CELLS
    assert all(each.text in text for each in found)


def test_the_fields_of_a_large_record_stand_under_its_name():
    story = "The shop was a forge for two hundred years. " * 5
    found = paragraphs(json.dumps([shop | {"story": story} for shop in SHOPS]))
    assert [each.heading for each in found if "seats" in each.text or "forge" in each.text] == [
        "record 1, shop: Café Lune",
        "record 1, shop: Café Lune, story",
        "record 2, shop: Oak's",
        "record 2, shop: Oak's, story",
    ]


@pytest.mark.parametrize("text", ['{"a": 1} is how it starts.', '{"a": 1, "b"', '{"a": ' * 5000, '{"a" 1}'])
def test_what_only_opens_like_json_is_prose(text):
    assert [each.text for each in paragraphs(text)] == [text.strip()]


WORDS = st.text("ab \"'\\é{}[],:", min_size=1, max_size=8).filter(str.strip)
VALUES = st.recursive(
    WORDS | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner), max_leaves=12
)


def scalars(value):
    if isinstance(value, dict | list):
        return [found for each in (value.values() if isinstance(value, dict) else value) for found in scalars(each)]
    return [str(value)]


@given(VALUES, st.sampled_from([json.dumps, repr]))
def test_no_value_is_lost_and_every_row_is_verbatim(value, write):
    text = write({"key": value, "last": 1})
    found = paragraphs(text)
    assert all(each.text in text for each in found)
    said = " ".join(cell for each in found for _, cell in each.cells)
    assert all(scalar in said for scalar in scalars(value))
