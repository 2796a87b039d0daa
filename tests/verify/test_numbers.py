"""Tables and arithmetic, from text to verdict. The cases are invented and model-labelled."""

import io

import pytest
from support.batches import results_of

import longcheck
from longcheck.batch.table import write_table
from longcheck.report.html import render_html
from longcheck.report.markdown import fix_list
from longcheck.report.terminal import print_summary

RESULTS = "# Brill Cycles\n\n| ($ in millions) | 2031 | 2030 |\n|---|---|---|\n| Revenue | $6,120 | $3,480 |"


@pytest.fixture(scope="module")
def checker():
    return longcheck.Checker(cache=False)


def verdict(checker, text, source):
    (claim,) = checker.check(text, contexts=[source]).claims
    return claim.verdict


def test_a_cell_counts_with_its_column_and_its_scale(checker):
    assert verdict(checker, "Brill Cycles had revenue of $3.48 billion in 2030.", RESULTS) == "supported"
    assert verdict(checker, "Brill Cycles had revenue of $3,480 in 2030.", RESULTS) != "supported"
    assert checker.check(RESULTS, contexts=[RESULTS]).score == 1


def test_a_row_is_quoted_with_its_headers_in_every_output(checker, capsys):
    report = checker.check("The Skua has 30 cabins.", contexts=["Ferry;Cabins;Crew\nSkua;12;8\nPetrel;40;15"])
    (claim,) = report.claims
    assert (claim.evidence[0].text, claim.difference.found) == ("Skua | 12 | 8", "12")
    print_summary(report)
    write_table([results_of("s")[0].model_copy(update={"report": report})], table := io.BytesIO())
    page = render_html(report).replace("<mark>", "").replace("</mark>", "")
    for shown in (capsys.readouterr().out, fix_list(report).replace("\\", ""), page, table.getvalue().decode()):
        assert "Ferry: Skua | Cabins: 12 | Crew: 8" in shown


def test_a_sum_is_supported_with_its_working_and_both_of_its_passages(checker):
    source = "The north orchard has 340 apple trees in it today. The south orchard has 85 apple trees in it today."
    report = checker.check("The two orchards have 425 apple trees in all.", contexts=[source])
    (claim,) = report.claims
    assert (claim.verdict, claim.working, len(claim.evidence)) == ("supported", "340 + 85 = 425", 2)
    assert "340 + 85 = 425" in render_html(report)
    assert verdict(checker, "The two orchards have 435 apple trees in all.", source) != "supported"


def test_the_right_size_of_change_in_the_wrong_direction_is_not_supported(checker):
    source = "Brill Cycles sold 900 bicycles in 2029. Its sales dropped to 700 bicycles in 2030."
    assert verdict(checker, "Sales at Brill Cycles fell by 200 bicycles.", source) == "supported"
    assert verdict(checker, "Sales at Brill Cycles rose by 200 bicycles.", source) != "supported"


def test_an_age_between_commas_is_not_outweighed_by_another_age():
    source = "Tom Reyk, 37, was rescued on Monday. Reyk had been sailing his 47-year-old boat."
    claims = [f"Tom Reyk, who was rescued, is {age} years old." for age in (37, 52)]
    right, wrong = longcheck.Checker().check(claims=claims, contexts=[source]).claims
    assert right.verdict == "supported" != wrong.verdict
