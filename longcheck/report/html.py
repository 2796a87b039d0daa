"""The report as one self-contained HTML file."""

from longcheck.records import Report
from longcheck.report import wording
from longcheck.report.templating import render_page


def render_html(report: Report) -> str:
    return render_page("report.html", report=report, meaning=wording.meaning(report))
