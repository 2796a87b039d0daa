"""The report as one self-contained HTML file."""

from functools import partial

from longcheck.documents.markdown import parse_markdown
from longcheck.records import Report
from longcheck.report import links, picture, problems, quoting, wording
from longcheck.report.highlights import highlight
from longcheck.report.markdown import fix_list
from longcheck.report.messages import messages_for
from longcheck.report.outline import outline
from longcheck.report.templating import render_page
from longcheck.text.language import language_of

REPORT_STYLES = ("summary.css", "document.css", "proof.css", "print.css")
REPORT_SCRIPTS = ("report.js",)


def render_html(report: Report, *, local_files: bool = True, row: str = "", index: str = "") -> str:
    """`local_files=False` is for a served page, whose reader does not share the server's disk.

    In a batch, `row` names the answer and `index` is the address of the page that lists it.
    """
    blocks = report.blocks or parse_markdown(report.text).blocks
    highlights = highlight(report, blocks)
    return render_page(
        "report.html",
        styles=REPORT_STYLES,
        scripts=REPORT_SCRIPTS,
        say=messages_for(report.text),
        report=report,
        row=row,
        index=index,
        nodes=outline(report, blocks, highlights.pieces),
        unplaced=highlights.unplaced,
        language=language_of(report.text),
        markdown=fix_list(report, local_files=local_files),
        source_url=partial(links.passage_url, local_files=local_files),
        # A link that a document or a page makes is its author's, and never reaches the reader's disk.
        web_url=partial(links.passage_url, local_files=False),
        site_of=links.site_of,
        picture=picture,
        problems=problems,
        quoting=quoting,
        wording=wording,
    )
