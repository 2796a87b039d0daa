"""`longcheck check` and `longcheck verify`."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from longcheck.cli.console import progress, tell
from longcheck.cli.help import SectionedCommand
from longcheck.cli.options import checking_options, gate_options, settings_from, together
from longcheck.cli.outputs import Outputs
from longcheck.cli.status import Status
from longcheck.errors import InputError
from longcheck.files import STANDARD_STREAM, check_outputs, refuse_inside_sources, write_whole

if TYPE_CHECKING:
    from longcheck.checker import Checker
    from longcheck.records import Report
    from longcheck.report.gate import GateResult
    from longcheck.settings import Settings

_report_options = together(
    click.option("--html", metavar="PATH", help="Write the annotated report. - is standard output."),
    click.option("--json", metavar="PATH", help="Write the report as JSON."),
    click.option("--markdown", metavar="PATH", help="Write the list of things to fix."),
    click.option("--question", default="", metavar="TEXT", help="The question that the text answers."),
    gate_options,
    checking_options,
)


@dataclass(frozen=True)
class _Paths:
    html: str | None
    json: str | None
    markdown: str | None


@click.command("check", cls=SectionedCommand)
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--out-dir", metavar="DIR", help="Write an HTML and a JSON report for each file here.")
@_report_options
def check_command(files: Sequence[str], out_dir: str | None, question: str, **options: Any) -> Status:
    """Check texts for factual errors.

    FILE is text, Markdown, HTML, DOCX, PDF or a URL; - is standard input.
    """
    from longcheck.checker import Checker
    from longcheck.cli.inputs import read_input, without_checked_files

    named, delivery = _take_outputs(options), _Delivery(options)
    settings = settings_from(options)
    plans = _plan_outputs(files, named, out_dir)
    _refuse_clashes(plans, delivery.junit, files, settings)
    documents = [read_input(name, settings) for name in files]
    checker = Checker(without_checked_files(settings, files), notify=tell)
    for name, document, paths in zip(files, documents, plans, strict=True):
        delivery.add(_check(checker, text=document, question=question), paths, name, is_one_of_several=bool(files[1:]))
    return delivery.finish()


@click.command("verify", cls=SectionedCommand)
@click.argument("claims", nargs=-1, required=True, metavar="CLAIM...")
@_report_options
def verify_command(claims: Sequence[str], question: str, **options: Any) -> Status:
    """Check claims as they are given."""
    from longcheck.checker import Checker

    paths, delivery = _take_outputs(options), _Delivery(options)
    settings = settings_from(options)
    _refuse_clashes([paths], delivery.junit, (), settings)
    delivery.add(_check(Checker(settings, notify=tell), claims=claims, question=question), paths, None)
    return delivery.finish()


def _take_outputs(options: dict[str, Any]) -> _Paths:
    return _Paths(options.pop("html"), options.pop("json"), options.pop("markdown"))


def _plan_outputs(files: Sequence[str], named: _Paths, out_dir: str | None) -> list[_Paths]:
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
        plans.append(_Paths(named.html or f"{base}.html", named.json or f"{base}.json", named.markdown))
    return plans


def _refuse_clashes(plans: Sequence[_Paths], junit: str | None, files: Sequence[str], settings: "Settings") -> None:
    from longcheck.retrieval.source_files import source_files

    check_outputs(
        [junit, *(path for plan in plans for path in astuple(plan))], [*files, *source_files(settings.sources)]
    )
    readable = [path for plan in plans for path in (plan.html, plan.markdown) if path and path != STANDARD_STREAM]
    refuse_inside_sources(map(Path, readable), settings.sources)


def _check(checker: "Checker", **what: Any) -> "Report":
    with progress("claims") as advance:
        return checker.check(**what, on_progress=lambda finished, total: advance(len(finished), total))


class _Delivery:
    """Writes each report as it comes, and holds it against the gate."""

    def __init__(self, options: dict[str, Any]) -> None:
        from longcheck.report.gate import Gate

        self.junit: str | None = options.pop("junit")
        self._gate = Gate(options.pop("fail_on"), options.pop("fail_under"))
        self._outputs = Outputs()
        self._results: list[GateResult] = []

    def add(self, report: "Report", paths: _Paths, name: str | None, *, is_one_of_several: bool = False) -> None:
        """Given claims have no `name`."""
        from longcheck.report import wording
        from longcheck.report.gate import GateResult
        from longcheck.report.html import render_html
        from longcheck.report.markdown import fix_list
        from longcheck.report.terminal import print_summary

        writers: list[tuple[str | None, Callable[[Report], str]]] = [
            (paths.json, lambda report: report.model_dump_json(indent=1) + "\n"),
            (paths.html, render_html),
            (paths.markdown, fix_list),
        ]
        written = []
        for path, render in writers:
            with self._outputs.writing():
                if path:
                    write_whole(path, render(report))
                    written += [path] if path != STANDARD_STREAM else []
        with self._outputs.writing():
            to_stderr = STANDARD_STREAM in (*astuple(paths), self.junit)
            print_summary(
                report, name=name if name and is_one_of_several else "", to_stderr=to_stderr, every_claim=not name
            )
        for path in written:
            tell(f"wrote {path}")
        failure, claims = self._gate.failure(report) if report.complete else (None, ())
        if failure:
            tell(f"failed: {failure}")
        file = name if name and os.path.isfile(name) else None  # noqa: PTH113 - a long URL must not raise
        result = GateResult(name or "claims", file, None, report, wording.incomplete_notice(report), failure, claims)
        self._results.append(result)

    def finish(self) -> Status:
        from longcheck.report.junit import junit_xml
        from longcheck.report.wording import meaning

        results = self._results
        with self._outputs.writing():
            if self.junit:
                write_whole(self.junit, junit_xml(results))
        self._outputs.tell_github((f"{each.name}: {meaning(each.report)}" for each in results if each.report), results)
        if any(each.error for each in results):
            return self._outputs.status(Status.INCOMPLETE)
        return self._outputs.status(Status.UNDER_BAR if any(each.failure for each in results) else Status.DONE)
