"""`longcheck render`."""

import click

from longcheck.cli.status import Status
from longcheck.files import STANDARD_STREAM, check_outputs, write_whole


@click.command("render")
@click.argument("stored", metavar="REPORT.json")
@click.option("--html", metavar="PATH", help="Write the annotated report here.")
@click.option("--markdown", metavar="PATH", help="Write the fix list here.")
def render_command(stored: str, html: str | None, markdown: str | None) -> Status:
    """Draw a stored report again, or one line of a batch. With no output, print its summary."""
    from longcheck.report.html import render_html
    from longcheck.report.markdown import fix_list
    from longcheck.report.stored import read_report
    from longcheck.report.terminal import print_summary

    check_outputs([html, markdown], [] if stored == STANDARD_STREAM else [stored])
    report = read_report(stored)
    if html is not None:
        write_whole(html, render_html(report))
    if markdown is not None:
        write_whole(markdown, fix_list(report))
    if html is None and markdown is None:
        print_summary(report)
    return Status.DONE
