"""Chinese and other languages, with default settings and the real encoders."""

import pytest

from longcheck import Checker
from longcheck.models.hub import model_folder
from longcheck.report.html import render_html
from longcheck.report.markdown import fix_list
from longcheck.settings import ENGLISH_NLI_MODEL

CHINESE = "青石桥于1907年建成通车。青石桥全长1200米。每年约有三十万名游客参观青石桥。"
ENGLISH = "The Varn Bridge opened in 1932. The Varn Bridge is made of granite."


@pytest.fixture(scope="module")
def checker():
    return Checker(search="none", cache=False)


def verdicts(report):
    return [claim.verdict for claim in report.claims]


def test_the_samples_planted_errors_are_found_and_nothing_else(samples):
    report = Checker(sources=samples / "zh" / "sources").check((samples / "zh" / "answer.md").read_text("utf-8"))
    planted = {"2009年": "refuted", "八条": "refuted", "不对公众": "refuted", "海棠": "unverifiable"}
    expected = [
        next((planted[words] for words in planted if words in each.text), "supported") for each in report.claims
    ]
    assert verdicts(report) == expected
    assert len(report.problems) == len(planted) < len(expected) / 2
    assert '<html lang="zh">' in render_html(report)
    assert "What to fix" not in render_html(report) + fix_list(report)


@pytest.mark.parametrize(
    ("claim", "verdict", "correction"),
    [
        ("青石桥全长1.2公里。", "supported", None),
        ("每年约有30万名游客参观青石桥。", "supported", None),
        ("青石桥于一九〇七年建成通车。", "supported", None),
        ("青石桥于1902年建成通车。", "refuted", ("1902年", "1907年")),
        ("青石桥全长1500米。", "refuted", ("1500米", "1200米")),
    ],
)
def test_values_are_compared_and_corrected(checker, claim, verdict, correction):
    [checked] = checker.check(claim, contexts=[CHINESE]).claims
    assert checked.verdict == verdict
    assert (checked.difference and (checked.difference.claimed, checked.difference.found)) == correction


def test_a_mixed_text_is_checked_against_sources_in_either_language(checker):
    text = "The Varn Bridge opened in 1932.\n\n青石桥于1902年建成通车。"
    report = checker.check(text, contexts=[CHINESE, ENGLISH])
    assert [(each.verdict, each.engine) for each in report.claims] == [
        ("supported", "embedded"),
        ("refuted", "multilingual"),
    ]


def test_a_claim_and_its_source_may_differ_in_language(checker):
    museum = ["The museum opened in 1985.", "The museum opened in 1958."]
    assert verdicts(checker.check(claims=museum, contexts=["这家博物馆于1985年正式开馆。"])) == ["supported", "refuted"]
    museum = ["博物馆于1985年开馆。", "博物馆于1958年开馆。"]
    report = checker.check(claims=museum, contexts=["The museum was first opened to the public in 1985."])
    assert verdicts(report) == ["supported", "refuted"]


def test_a_source_in_another_language_is_found_among_many_in_the_claims_own(checker):
    near_misses = [f"博物馆的第{number}展厅陈列瓷器。" for number in range(1, 13)]
    source = "The museum was first opened to the public in 1985."
    (claim,) = checker.check(claims=["博物馆于1985年开馆。"], contexts=[*near_misses, source]).claims
    assert claim.verdict == "supported"
    assert source in [each.quote for each in claim.evidence]


def test_another_language_is_checked_and_marked_as_unmeasured(checker):
    source = "Die Brücke wurde im Jahr 1932 eröffnet und ist aus Granit gebaut."
    report = checker.check("Die Brücke wurde im Jahr 1932 eröffnet.", contexts=[source])
    assert (verdicts(report), report.calibrated) == (["supported"], False)
    assert any("(de)" in warning and "not been measured" in warning for warning in report.warnings)


def test_an_english_run_needs_no_more_models(checker):
    report = checker.check("The Varn Bridge opened in 1931. It has four towers.", contexts=[ENGLISH])
    assert verdicts(report) == ["refuted", "unverifiable"]
    assert not any("multilingual" in role for role in report.models)


def test_named_languages_are_the_only_ones_checked():
    [claim] = Checker(search="none", languages="en").check("青石桥于1907年建成通车。", contexts=[CHINESE]).claims
    assert (claim.verdict, claim.error.code) == ("failed", "language")


def test_naming_a_language_that_the_model_cannot_read_gets_a_warning():
    english_only = str(model_folder(ENGLISH_NLI_MODEL, offline=True, notify=print))
    report = Checker(search="none", nli_model=english_only, languages="zh,en").check(ENGLISH, contexts=[ENGLISH])
    assert any("names zh" in warning for warning in report.warnings)


def test_a_year_that_the_source_leaves_out_is_no_conflict(checker):
    claims = ["青石桥于3月9日恢复通行。", "青石桥于2019年3月9日恢复通行。", "青石桥于3月21日恢复通行。"]
    report = checker.check(claims=claims, contexts=["市交通局介绍，经过维修，青石桥已于3月9日恢复通行。"])
    assert verdicts(report) == ["supported", "unverifiable", "refuted"]
