import re
from pathlib import Path

from support.reports import bridge_report

from longcheck.report.html import render_html
from longcheck.report.messages import chinese

TEMPLATES = Path(__file__).parents[2] / "templates"


def test_each_translation_has_the_fields_of_its_original():
    for english, translated in chinese().table.items():
        assert set(re.findall(r"{\w+}", english)) - {"{verb}"} == set(re.findall(r"{\w+}", translated)), english


def test_all_that_the_pages_say_is_translated():
    source = "\n".join(file.read_text("utf-8") for file in TEMPLATES.iterdir() if file.suffix in (".html", ".js"))
    said = {text for _, text in re.findall(r"""\bsay\((["'])(.+?)\1""", source)}
    said |= set(re.findall(r"data-say>([^<{]+)<", source))
    assert len(said) > 80
    assert said <= chinese().table.keys()


def test_an_english_report_has_no_chinese():
    assert not re.search("[\u4e00-\u9fff]", render_html(bridge_report()))
