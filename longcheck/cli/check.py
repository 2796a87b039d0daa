"""`longcheck check` and `longcheck verify`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from longcheck.cli.console import progress, tell
from longcheck.cli.options import checking_options, fail_under_option, settings_from, together
from longcheck.cli.status import Status
from longcheck.errors import InputError
from longcheck.files import STANDARD_STREAM, check_outputs, refuse_inside_sources, write_whole

if TYPE_CHECKING:
    from longcheck.checker import Checker
    from longcheck.records import Report
    from longcheck.settings import Settings

_report_options = together(
    click.option("--html", metavar="PATH", help="Write the annotated report. - is standard output."),
    click.option("--json", metavar="PATH", help="Write the report as JSON."),
    click.option("--markdown", metavar="PATH", help="Write the list of things to fix."),
    click.option("--question", default="", metavar="TEXT", help="The question that the text answers."),
    fail_under_option,
    checking_options,
)


@dataclass(frozen=True)
class _Outputs:
    html: str | None
    json: str | None
    markdown: str | None


@click.command("check")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--out-dir", metavar="DIR", help="Write an HTML and a JSON report for each file here.")
@_report_options
def check_command(
    files: Sequence[str], out_dir: str | None, question: str, fail_under: float | None, **options: Any
) -> Status:
    """Check texts for factual errors.

    FILE is text, Markdown, HTML, DOCX, PDF or a URL; - is standard input.
    """
    from longcheck.checker import Checker
    from longcheck.cli.inputs import read_input, without_checked_files

    named = _take_outputs(options)
    settings = settings_from(options)
    plans = _plan_outputs(files, named, out_dir)
    _refuse_clashes(plans, files, settings)
    documents = [read_input(name, settings) for name in files]
    checker = Checker(without_checked_files(settings, files), notify=tell)
    statuses = [
        _deliver(_check(checker, text=document, question=question), outputs, fail_under, name=name if files[1:] else "")
        for name, document, outputs in zip(files, documents, plans, strict=True)
    ]
    return max(statuses)


@click.command("verify")
@click.argument("claims", nargs=-1, required=True, metavar="CLAIM...")
@_report_options
def verify_command(claims: Sequence[str], question: str, fail_under: float | None, **options: Any) -> Status:
    """Check claims as they are given."""
    from longcheck.checker import Checker

    outputs = _take_outputs(options)
    settings = settings_from(options)
    _refuse_clashes([outputs], (), settings)
    report = _check(Checker(settings, notify=tell), claims=claims, question=question)
    return _deliver(report, outputs, fail_under, every_claim=True)


def _take_outputs(options: dict[str, Any]) -> _Outputs:
    return _Outputs(options.pop("html"), options.pop("json"), options.pop("markdown"))


def _plan_outputs(files: Sequence[str], named: _Outputs, out_dir: str | None) -> list[_Outputs]:
    if len(files) > 1 and any(astuple(named)):
        raise InputError("--html, --json and --markdown are for one file: use --out-dir for several")
    if out_dir is None:
        return [named] * len(files)
    plans, taken = [], set()
    for name in files:
        stem = wanted = (
            "stdin" if name == STANDARD_STREAM else re.sub(r"[^\w.-]+", "-", Path(name).stem)[:100] or "page"
        )
        copy = 1
        while stem.casefold() in taken:
            copy += 1
            stem = f"{wanted}-{copy}"
        taken.add(stem.casefold())
        base = Path(out_dir, stem)
        plans.append(_Outputs(named.html or f"{base}.html", named.json or f"{base}.json", named.markdown))
    return plans


def _refuse_clashes(plans: Sequence[_Outputs], files: Sequence[str], settings: "Settings") -> None:
    from longcheck.retrieval.source_files import source_files

    check_outputs([path for plan in plans for path in astuple(plan)], [*files, *source_files(settings.sources)])
    readable = [path for plan in plans for path in (plan.html, plan.markdown) if path and path != STANDARD_STREAM]
    refuse_inside_sources(map(Path, readable), settings.sources)


def _check(checker: "Checker", **what: Any) -> "Report":
    with progress("claims") as advance:
        return checker.check(**what, on_progress=lambda finished, total: advance(len(finished), total))


def _deliver(
    report: "Report", outputs: _Outputs, fail_under: float | None, *, name: str = "", every_claim: bool = False
) -> Status:
    from longcheck.report.html import render_html
    from longcheck.report.markdown import fix_list
    from longcheck.report.terminal import print_summary

    writers: list[tuple[str | None, Callable[[Report], str]]] = [
        (outputs.json, lambda report: report.model_dump_json(indent=1) + "\n"),
        (outputs.html, render_html),
        (outputs.markdown, fix_list),
    ]
    for path, render in writers:
        if path:
            write_whole(path, render(report))
    print_summary(report, name=name, to_stderr=STANDARD_STREAM in astuple(outputs), every_claim=every_claim)
    for path, _ in writers:
        if path and path != STANDARD_STREAM:
            tell(f"wrote {path}")
    if not report.complete:
        return Status.INCOMPLETE
    is_under = fail_under is not None and (report.score is None or report.score < fail_under)
    return Status.UNDER_BAR if is_under else Status.DONE
