"""The score, the fix list in Markdown, and the terminal's summary."""

import io

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.reports import bridge_report, claim, hostile_report, long_report, passage, report_of

from longcheck.records import Citation, Counts
from longcheck.report.markdown import fix_list
from longcheck.report.score import score_of, score_range
from longcheck.report.terminal import print_summary


def as_rendered(report):
    return lxml.html.fromstring(MarkdownIt("commonmark").enable("strikethrough").render(fix_list(report)))


@pytest.mark.parametrize(
    ("counts", "score", "bounds"),
    [
        (Counts(), None, None),
        (Counts(supported=2, refuted=1, unverifiable=1), 0.5, (0.5, 0.5)),
        (Counts(unverifiable=3), 0, (0, 0)),
        (Counts(supported=2, refuted=1, failed=1), None, (0.5, 0.75)),
        (Counts(failed=2), None, (0, 1)),
    ],
)
def test_score(counts, score, bounds):
    assert (score_of(counts), score_range(counts)) == (score, bounds)


@pytest.mark.parametrize(
    ("verdicts", "line"),
    [
        ([], "No checkable claims were found, so there is no score."),
        (["failed"], "Nothing could be checked, so there is no score."),
        (["supported"], "100% confirmed. 1 of 1 claim is supported."),
        (["supported"] * 999 + ["refuted"], "99% confirmed. 999 of 1,000 claims are supported; 1 is contradicted."),
        (["supported", "failed"], "50–100% confirmed. 1 of 2 claims is supported."),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_score_is_put_in_words(verdicts, line, capsys):
    report = report_of("", [claim("A.", verdict) for verdict in verdicts])
    print_summary(report)
    assert line in capsys.readouterr().out.splitlines()
    assert line in as_rendered(report).text_content()


def test_the_fix_list_gives_claim_passage_link_and_correction_worst_first():
    page = as_rendered(bridge_report(complete=False))
    groups = ["Contradicted (2)", "Unconfirmed (1)", "Could not check (1)", "Supported, with a faulty citation (1)"]
    assert page.xpath("//h2/text()") == groups
    first = page.xpath("//li")[0]
    for words in ("opened in 1931. (line 3)", "on 4 May 1932, a year behind", "2019-05-04", "1931 → 1932"):
        assert words in first.text_content()
    assert first.xpath(".//a/@href")[0].startswith("https://archive.example/varn#:~:text=The%20bridge")
    assert "412 metres" not in page.text_content()


def test_every_summary_owns_up_to_weak_grounds(capsys):
    snippet = passage("It opened in 1932.", "refutes", snippet=True)
    claims = [
        claim("A.", "refuted", evidence=[snippet]),
        claim("B.", "refuted", basis="knowledge"),
        claim("C.", "failed"),
    ]
    report = report_of("", claims, calibrated=False, warnings=["A provider was given up."])
    print_summary(report)
    for summary in (capsys.readouterr().out, fix_list(report)):
        for words in ("search snippet", "own knowledge", "uncalibrated", "given up", "Incomplete", "did not answer"):
            assert words in summary


@given(st.text(alphabet="ab1 \n\\`*_[]()<>!&#;~-+.:/|=", min_size=1))
def test_a_claim_stays_text_in_markdown(text):
    item = as_rendered(report_of("", [claim(text, "unverifiable")])).xpath("//li")[0]
    assert [element.tag for element in item.iterdescendants()] == ["strong", "ul", "li"]
    assert (item[0].tail or "").split() == text.split()


def test_hostile_text_stays_text_in_markdown():
    page = as_rendered(hostile_report())
    assert not page.xpath("//script | //img")
    assert {url.partition(":")[0] for url in page.xpath("//@href")} == {"https"}


def test_the_terminal_gets_no_escape_or_markup_from_a_text(capsys):
    print_summary(report_of("", [claim("\x1b[2J[bold]A[/x]\u202e :smile:\x9b", "refuted")]), name="a\x1b]0;b\x07")
    shown = capsys.readouterr().out
    assert "[bold]A[/x] :smile:" in shown
    assert all(line.isprintable() for line in shown.splitlines())


def test_the_terminal_summary_is_short_and_says_what_it_left_out(capsys):
    print_summary(long_report(1000), to_stderr=True)
    shown = capsys.readouterr()
    assert (shown.out, len(shown.err.splitlines()) < 40, "and 66 more" in shown.err) == ("", True, True)


def test_every_claim_can_be_listed_with_its_passage(capsys):
    print_summary(bridge_report(), every_claim=True)
    assert 'archive.example: "Records show: Tolls were dropped in 1968."' in capsys.readouterr().out


def test_a_narrow_encoding_does_not_stop_the_summary(monkeypatch):
    written = io.BytesIO()
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(written, encoding="ascii"))
    print_summary(report_of("", [claim("桥 opened.", "refuted")]))
    assert b"? opened." in written.getvalue()


def test_the_markdown_says_why_a_citation_could_not_be_opened():
    cited = Citation(marker="[1]", url="https://a.example/", outcome="unopened", problem="its site answered HTTP 404")
    report = report_of("It is long.", [claim("It is long.", "supported", citations=[cited])])
    assert "its site answered HTTP 404" in as_rendered(report).text_content()
