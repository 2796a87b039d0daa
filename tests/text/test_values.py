import pytest
from hypothesis import given
from hypothesis import strategies as st

from longcheck.text.values import compare_values, values_in, with_conversions


@pytest.mark.parametrize(
    ("claimed", "found", "outcome"),
    [
        ("about 11 km", "10,935 m", "agrees"),
        ("11 km", "10,935 m", "agrees"),
        ("12 km", "10,935 m", "differs"),
        ("exactly 4,037 seats", "about 4,000 seats", "open"),
        ("4,037 seats", "about 4,000 seats", "open"),
        ("about 4,000 seats", "4,037 seats", "agrees"),
        ("46 rooms", "64 rooms and 46 chairs", "differs"),
        ("$7.1 billion", "$7.1 million", "differs"),
        ("$7.1 billion", "7,100 million dollars", "agrees"),
        ("$5m", "$5 million", "agrees"),
        ("€5 million", "$5 million", "missing"),
        ("an hour and a half", "90 minutes", "agrees"),
        ("half an hour", "30 minutes", "agrees"),
        ("three and a half days", "84 hours", "agrees"),
        ("thirty-one plays", "31 plays", "agrees"),
        ("two hundred and five sheep", "205 sheep", "agrees"),
        ("a dozen eggs", "13 eggs", "differs"),
        ("212 °F", "100 °C", "agrees"),
        ("-4 °C", "4 °C", "differs"),
        ("420 hectares", "4.2 square kilometres", "agrees"),
        ("26.2 miles", "42.195 km", "agrees"),
        ("5 kg", "5 km", "missing"),
        ("40%", "40 per cent", "agrees"),
        ("3.14 g", "3.1416 g", "agrees"),
        ("3.1416 g", "3.14 g", "open"),
        ("more than 50 ships", "72 ships", "agrees"),
        ("more than 50 ships", "more than 40 ships", "open"),
        ("more than 50 ships", "more than 60 ships", "open"),
        ("more than 50 ships", "fewer than 50 ships", "differs"),
        ("at least 50 ships", "50 ships", "agrees"),
        ("under 50 ships", "72 ships", "differs"),
        ("between 2 and 3 million birds", "2.6 million birds", "agrees"),
        ("2.6 million birds", "2 to 3 million birds", "open"),
        ("on June 2nd, 1953", "on 2 June 1953", "agrees"),
        ("on 2 June 1953", "on 1953-06-02", "agrees"),
        ("on 3 June 1953", "on Jun. 2, 1953", "differs"),
        ("in 1953", "on 2 June 1953", "agrees"),
        ("on 2 June 1953", "in 1953", "open"),
        ("in the 1950s", "in 1953", "agrees"),
        ("in the 19th century", "in 1953", "differs"),
        ("before 1960", "in 1953", "agrees"),
        ("in 44 BC", "in 44 BCE", "agrees"),
        ("less than 10 km long", "21,196 km long and 8 m high", "differs"),
        ("15%", "a rise from 10 to 15%", "agrees"),
        ("3%", "a fall from 9 to 3 percent", "agrees"),
        ("500,000 to 1 million birds", "700,000 birds", "agrees"),
        ("100 species", "fewer than 100 species", "open"),
        ("more than 100 species", "not more than 100 species", "differs"),
        ("40 °C", "minus 40 °C", "differs"),
        ("5 million staff", "5\xa0million staff", "agrees"),
        ("in 1945", "1939–45", "agrees"),
        ("around 2560 BC", "c. 2570 BC", "agrees"),
        ("150 minutes", "2 hours and 30 minutes", "agrees"),
        ("6 feet 2 inches", "188 cm", "agrees"),
        ("300,000 km/s", "3 × 10^8 m/s", "agrees"),
        ("5 km", "5 KİLOMETRES", "agrees"),
        ("four years", "*four* years", "agrees"),
        ("the third bridge", "the 3rd bridge", "agrees"),
        ("the third bridge", "the second bridge", "differs"),
    ],
)
def test_values_are_compared_not_their_spelling(claimed, found, outcome):
    (comparison,) = compare_values(f"The record says {claimed}.", f"Records say {found}.")
    assert comparison.outcome == outcome


@pytest.mark.parametrize("text", ["COVID-19 spread", "one of the best", "the B52 bomber", "won 3-1"])
def test_not_every_digit_is_a_value(text):
    assert values_in(text) == ()


@pytest.mark.parametrize(
    ("claim", "passage", "read_as"),
    [
        ("It takes 1.5 hours.", "The 12 locks take 90 minutes.", "The 12 locks take 90 minutes (1.5 hours)."),
        ("It shuts at 9 PM.", "Open 8:30-21:00.", "Open 8:30 AM-9:00 PM."),
        ("It shuts at 9 PM.", "Open until 9:00.", "Open until 9:00."),
        ("It is 410°F.", "It is 410 degrees F.", "It is 410 degrees F (410°F)."),
        ("It costs $4,340.", "price usd: 4340.", "price usd: 4340 ($4,340)."),
        ("They lost 3-5.", "They lost 3-4.", "They lost 3-4."),
        ("Take up to 8 tablets.", "Take up to 4 tablets.", "Take up to 4 tablets."),
        ("Take up to 8 tablets.", "Take 4 tablets.", "Take 4 tablets."),
        ("Take 2 to 8 tablets.", "Take 4 tablets.", "Take 4 tablets."),
    ],
)
def test_only_an_equal_value_is_converted_for_the_reader(claim, passage, read_as):
    assert with_conversions(passage, claim) == read_as


@pytest.mark.parametrize(("claimed", "found"), [("up to 8 mg", "up to 4 mg"), ("over 55 years", "over 70 years")])
def test_bounds_with_different_numbers_do_not_agree(claimed, found):
    assert [each.outcome for each in compare_values(claimed, found)] == ["open"]


PIECES = (
    "about more than between and to a half million twenty - 0 1,000 2.5 1999 May 4th $ % km °C m BC "
    "century from hours minutes minus ×10^8 😀 . ,"
)


@given(*[st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=14).map("".join)] * 2)
def test_any_text_gives_values_at_their_own_spans(claim, passage):
    ends = [0]
    for value in values_in(claim):
        assert claim[slice(*value.span)] == value.text
        assert value.low <= value.high
        assert ends[-1] <= value.span[0]
        ends.append(value.span[1])
    assert len(compare_values(claim, passage)) == len(ends) - 1


@given(st.integers(2, 10**9), st.sampled_from(["km", "kg", "hours", "people"]))
def test_a_number_agrees_with_itself_and_not_with_its_double(number, unit):
    assert compare_values(f"{number:,} {unit}", f"{number:,} {unit}")[0].outcome == "agrees"
    assert compare_values(f"{number:,} {unit}", f"{2 * number:,} {unit}")[0].outcome == "differs"
