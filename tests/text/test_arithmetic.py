import random

import pytest

from longcheck.text.values import compare_values, correction_for, working_for


@pytest.mark.parametrize(
    ("claim", "passages", "working"),
    [
        ("Both barns hold 75 cows in all.", ["One barn holds 45 cows.", "The other holds 30 cows."], "45 + 30 = 75"),
        ("The walk totals 3 km.", ["It is 1,800 m out and 1.2 km back."], "1,800 m + 1.2 km = 3 km"),
        ("Ash has 7 more cows.", ["farm: Ash; cows: 37; acres: 90.", "farm: Byre; cows: 30."], "37 − 30 = 7"),
        ("Rent rose by $150.", ["Rent went from $900 to $1,050."], "$900 = $150"),
        ("Sales fell 20%.", ["It sold 400 vans, after 500 vans a year before."], "(500 − 400) ÷ 500 = 20.0%"),
        ("25% of the staff cycle.", ["Of its 200 staff, 50 cycle."], "50 ÷ 200 = 25.0%"),
    ],
)
def test_a_number_is_worked_out_when_the_wording_asks_for_it(claim, passages, working):
    assert working_for(claim, passages).text.endswith(working)


@pytest.mark.parametrize(
    ("claim", "passage"),
    [
        ("The barn holds 75 cows.", "One barn holds 45 cows and the other 30 cows."),
        ("Both barns hold 75 cows in all.", "One barn holds 45 cows and 30 hens."),
        ("Both barns hold 76 cows in all.", "One barn holds 45 cows and the other 30 cows."),
        ("Sales fell 25%.", "It sold 400 vans, after 500 vans a year before."),
        ("Both barns hold over 70 cows in all.", "One barn holds 45 cows and the other 30 cows."),
    ],
)
def test_nothing_is_worked_out_unasked_or_from_other_things(claim, passage):
    assert working_for(claim, [passage]) is None


@pytest.mark.parametrize("wording", ["They sold {} vans in all.", "Sales rose by {} vans.", "Sales rose {}%."])
def test_a_random_number_is_seldom_worked_out_from_many_others(wording):
    chance = random.Random(0)
    matches = 0
    for _ in range(150):
        passages = [f"A depot sold {chance.randint(10, 99)} vans." for _ in range(chance.randint(2, 10))]
        matches += working_for(wording.format(chance.randint(10, 99)), passages) is not None
    assert matches <= 7


@pytest.mark.parametrize(
    ("claim", "passage", "outcome"),
    [
        ("The change was -11%.", "Y/Y: Down 11%.", "agrees"),
        ("Sales fell 11%.", "Change: -11%.", "agrees"),
        ("Sales rose 11%.", "Change: -11%.", "differs"),
        ("It shuts at 7:00 PM.", "It shuts at 19:00.", "agrees"),
        ("It shuts at 19:00.", "It shuts at 7 p.m.", "agrees"),
        ("It shuts at 7 AM.", "It shuts at 19:00.", "differs"),
        ("It shuts at 7:30 PM.", "It shuts at 7:30.", "agrees"),
        ("Heat it to 350°F.", "Heat it to 350 degrees F.", "agrees"),
    ],
)
def test_falls_times_and_degrees_are_values(claim, passage, outcome):
    assert [each.outcome for each in compare_values(claim, passage)] == [outcome]


@pytest.mark.parametrize(
    ("claim", "passage", "right"),
    [
        ("Q1 sales were $4.9 billion.", "Sales; Q2: $5,412 million; Q1: $4,273 million.", "$4,273 million"),
        ("Sales were $4.9 billion.", "Sales; Q2: $5,412 million; Q1: $4,273 million.", None),
        ("Sales were up 15%.", "Sales were down 15% on the year and up 31% on the quarter.", None),
        ("Sales were up 15%.", "Sales were down 31%.", None),
        ("The inn has 12 rooms.", "The inn has 20 rooms upstairs and 9 rooms below.", None),
        ("The inn has 12 rooms.", "The inn has 20 rooms and 9 tables.", "20"),
        ("It opens on Friday from 4 PM.", "Friday: 16:0-22:30.", None),
        ("The inn has 12 rooms.", "The inn has 9 tables.", None),
    ],
)
def test_a_correction_needs_one_candidate_of_the_same_quantity(claim, passage, right):
    found = correction_for(claim, [passage])
    assert (found and found[1].text) == right
