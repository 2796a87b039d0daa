import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.reports import HOSTILE, bridge_report, claim, hostile_report, passage, report_of, span_of

from longcheck.records import Reference
from longcheck.report.html import render_html


def page_of(report, **options):
    return lxml.html.fromstring(render_html(report, **options))


def document_of(report):
    return page_of(report).find_class("document")[0]


def words_of(element):
    """Its text without the claims' pins."""
    return "".join(element.xpath(".//text()[not(ancestor::a[contains(@class, 'pin')])]")).strip()


def source_links(url, text="It opened.", **options):
    report = report_of("", [claim("A.", "refuted", evidence=[passage(text, "refutes", url=url)])])
    return page_of(report, **options).xpath("//article//a/@href")


def test_headings_lists_and_tables_keep_their_shape():
    document = document_of(bridge_report())
    assert [words_of(each) for each in document.xpath("h3 | h4")] == ["The Varn Bridge", "Building it"]
    assert document.xpath("ol/li/@value") == ["1", "2"]
    assert words_of(document.xpath("ol/li[1]/ul/li[2]")[0]) == "About 900 people worked on the site."
    rows = [[words_of(cell) for cell in row] for row in document.xpath(".//tr")]
    assert rows == [["Bridge", "Length", "Lanes"], ["Varn", "412 m", "4"], ["Holm", "230 m", "2"]]
    assert document.xpath(".//mark/strong/text()") == ["412 metres"]


def test_neighbouring_tables_stay_apart_and_an_item_keeps_its_paragraphs():
    document = document_of(report_of("|a|\n|-|\n|1|\n\n|b|\n|-|\n\n1. One.\n\n   More.\n2. Two.\n\n- Other.", []))
    assert [len(table) for table in document.xpath(".//table")] == [2, 1]
    assert [item.xpath("p/text()") for item in document.xpath("*/li")] == [["One.", "More."], ["Two."], ["Other."]]


@given(st.data())
def test_each_claim_is_marked_on_exactly_its_words_and_can_be_reached(data):
    text = "a" + data.draw(st.text(alphabet="ab桥😀", min_size=1, max_size=30))
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    spans = data.draw(st.lists(st.lists(span, max_size=3), min_size=1, max_size=5))
    document = document_of(report_of(text, [claim(f"C{n}", "supported", each) for n, each in enumerate(spans)]))
    assert words_of(document[0]) == text
    for number, own in enumerate(spans, 1):
        marked = [mark.text for mark in document[0].iter("mark") if str(number) in mark.get("data-claims").split()]
        assert "".join(marked) == "".join(c for at, c in enumerate(text) if any(a <= at < b for a, b in own))
        assert len(document.xpath(f".//a[@href='#claim-{number}']")) == 1


def test_an_entity_does_not_shift_the_marks():
    text = "Fish &amp; chips \\* came in 1860."
    document = document_of(report_of(text, [claim("A.", "refuted", [(7, 16), span_of(text, "1860")])]))
    assert words_of(document) == "Fish & chips * came in 1860."
    assert document.xpath(".//mark/text()") == [" chips", "1860"]


def test_shared_words_take_the_worse_verdict_and_skipped_words_none():
    document = document_of(bridge_report())
    looks = {mark.text_content(): mark.get("class") for mark in document.iter("mark")}
    assert (looks["The Varn Bridge"], looks["Length"], looks["412 m"]) == ("refuted", "refuted", "supported")
    assert looks["The piers are of granite."] == "supported knowledge"
    assert [each.get("title") for each in document.find_class("skipped")] == ["Not checked: opinion"]


def test_a_repeated_claim_is_pinned_at_each_place_but_not_in_a_shared_header():
    twice = document_of(report_of("It is old.\n\nIt is old.", [claim("It is old.", "refuted", [(0, 10), (12, 22)])]))
    assert len(twice.find_class("pin")) == 2
    assert not document_of(bridge_report()).xpath(".//th//a")


def test_a_proof_holds_passage_context_source_steps_and_graph():
    proof = page_of(bridge_report()).get_element_by_id("claim-1")
    assert proof.xpath(".//blockquote//mark/text()") == ["opened", "1932"]
    text = " ".join(proof.text_content().split())
    for words in (
        "Floods held up",
        "2019-05-04",
        "quality 0.90",
        "Varn opening year",
        "0.42",
        "72%",
        "council.example 35%",
    ):
        assert words in text


def test_a_run_without_the_graph_draws_none():
    assert not page_of(bridge_report()).get_element_by_id("claim-2").find_class("graph")


def test_weak_grounds_are_owned_up_to():
    page = page_of(bridge_report(complete=False, calibrated=False, warnings=["A provider was given up."]))
    for words in ("50–62%", "This check is incomplete", "did not answer", "given up", "uncalibrated", "own knowledge"):
        assert words in page.find_class("summary")[0].text_content()
    assert "Search snippet" in page.get_element_by_id("claim-4").text_content()
    assert "does not say this" in page.get_element_by_id("claim-3").text_content()
    assert "own knowledge" in page.get_element_by_id("claim-5").text_content()
    assert "uncalibrated" not in page_of(bridge_report()).text_content()


@pytest.mark.parametrize(
    ("url", "text", "link"),
    [
        (
            "https://a.example/p",
            "A well-made, old arch & pier",
            "#:~:text=A%20well%2Dmade%2C%20old%20arch%20%26%20pier",
        ),
        ("https://a.example/p", "a b c d e f g h i j k", "#:~:text=a%20b%20c%20d,h%20i%20j%20k"),
        ("https://a.example/p#part:~:text=old", "桥", "#part:~:text=%E6%A1%A5"),
    ],
)
def test_a_source_link_opens_at_the_passage(url, text, link):
    assert source_links(url, text) == ["https://a.example/p" + link]


@pytest.mark.parametrize(
    "url",
    [
        *(
            "javascript:x()",
            " JAVA\tSCRIPT:x()",
            "data:text/html,x",
            "//a.example",
            "notes.md",
            "http://[",
            "https:",
            "",
        ),
        *(
            "file://share.example/x",
            "file:////share.example/x",
            "file:///\\share.example/x",
            "file:///%5Cshare.example",
        ),
    ],
)
def test_only_web_addresses_and_local_files_become_links(url):
    assert source_links(url) == []


def test_local_files_are_links_only_in_a_stored_report_and_never_on_a_web_pages_word():
    assert source_links("file:///notes/a.md") == ["file:///notes/a.md#:~:text=It%20opened."]
    assert source_links("file:///notes/a.md", local_files=False) == []
    evidence = [passage("A.", references=[Reference(url="file:///secret.txt", text="here")])]
    assert 'href="file:' not in render_html(report_of("", [claim("A.", "supported", evidence=evidence)]))


def test_hostile_text_stays_text():
    page = page_of(hostile_report())
    assert (len(page.xpath("//script")), page.xpath("//img | //@onerror")) == (1, [])
    assert page.xpath("//h1/text()") == [HOSTILE]
    assert all(url.startswith(("#claim-", "#fixes-title", "https://")) for url in page.xpath("//a/@href"))
