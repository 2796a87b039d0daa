"""`longcheck batch`: many answers, one report line each, a summary and a gate."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from longcheck.cli.console import progress, say, tell
from longcheck.cli.help import SectionedCommand
from longcheck.cli.options import checking_options, field_option, gate_options, settings_from, share
from longcheck.cli.outputs import Outputs
from longcheck.cli.status import Status
from longcheck.errors import InputError
from longcheck.files import STANDARD_STREAM, check_outputs, refuse_inside_sources, replacing, write_whole, writing_to

if TYPE_CHECKING:
    from longcheck.batch.summary import Summary
    from longcheck.records import FailOn
    from longcheck.report.gate import GateResult
    from longcheck.settings import Settings


@click.command(cls=SectionedCommand)
@click.argument("rows_name", metavar="ROWS")
@click.option("--out", required=True, metavar="PATH", help="One report line for each row. An existing file is resumed.")
@click.option("--restart", is_flag=True, help="Discard what --out holds, and check every row.")
@field_option
@click.option("--json", "json_path", metavar="PATH", help="Write the summary as JSON.")
@click.option("--html", "html_path", metavar="PATH", help="Write an index, and beside it a folder of reports.")
@click.option("--csv", "csv_path", metavar="PATH", help="Write a table of all claims, for a spreadsheet.")
@gate_options
@click.option(
    "--max-no-claims",
    type=share,
    metavar="X",
    help="Exit with status 1 if more than this share of answers has no claims.  [default: 1 minus --fail-under]",
)
@click.option(
    "--ray",
    is_flag=False,
    flag_value="local",
    metavar="[ADDRESS]",
    help="Run on a Ray cluster; with no address, on this machine.",
)
@click.option("--workers", type=click.IntRange(min=1), metavar="N", help="With --ray: rows to check at a time.")
@checking_options
def batch_command(
    rows_name: str,
    out: str,
    restart: bool,
    fields: tuple[str, ...],
    json_path: str | None,
    html_path: str | None,
    csv_path: str | None,
    fail_on: "FailOn | None",
    fail_under: float | None,
    junit: str | None,
    max_no_claims: float | None,
    ray: str | None,
    workers: int | None,
    **options: Any,
) -> Status:
    """Check many answers, from JSON Lines, a JSON array or CSV."""
    from longcheck.batch.gating import gate_results
    from longcheck.batch.results import read_results
    from longcheck.batch.rows import RowFile, field_names
    from longcheck.batch.runner import run_batch
    from longcheck.batch.summary import missed_bars, summarise
    from longcheck.batch.summary_text import summary_lines
    from longcheck.checker import Checker
    from longcheck.cli.inputs import without_checked_files
    from longcheck.report.gate import Gate, failure_lines
    from longcheck.report.junit import junit_xml

    if workers and not ray:
        raise InputError("--workers needs --ray")
    settings = without_checked_files(settings_from(options).web_off_unless_named(), [rows_name])
    paths, outputs = [out, json_path, html_path, csv_path, junit], Outputs()
    _check_paths(rows_name, paths, html_path, settings)
    check_rows = None
    if ray:
        from longcheck.batch.cluster import Cluster

        check_rows = Cluster(ray, settings, workers=workers, notify=tell).check_rows

    with tempfile.TemporaryDirectory(prefix="longcheck-") as scratch:
        rows = RowFile(_rereadable(rows_name, Path(scratch, "rows")), field_names(fields), name=rows_name)
        results = Path(scratch, "results") if _is_stream(out) else Path(out)
        with progress("rows") as advance:
            checker = Checker(settings, notify=tell)
            run_batch(checker, rows, results, restart=restart, check_rows=check_rows, on_progress=advance, notify=tell)
        with outputs.writing():
            if _is_stream(out):
                _deliver(results, out)
        summary = summarise(read_results(results))
        _export(outputs, results, summary, Path(scratch), Path(rows_name).name, json_path, html_path, csv_path)

        def held(gate: Gate) -> "Iterator[GateResult]":
            return gate_results(gate, rows, read_results(results), None if _is_stream(rows_name) else rows_name)

        with outputs.writing():
            if junit:
                write_whole(junit, junit_xml(held(Gate(fail_on, fail_under))))
        missed = missed_bars(summary, fail_on, fail_under, max_no_claims) if summary.complete else []
        headlines = [*summary_lines(summary), *(f"Failed: {reason}." for reason in missed)]
        # A low row is no failure while the mean holds.
        gate = Gate(fail_on, fail_under if missed_bars(summary, None, fail_under, 1) and summary.complete else None)
        with outputs.writing():
            failures = failure_lines(held(gate)) if missed else ()
            say([*failures, *headlines], to_stderr=any(path and _is_stream(path) for path in paths))
        outputs.tell_github(headlines, held(gate))
    if not summary.complete:
        return outputs.status(Status.BUG if summary.bugs else Status.INCOMPLETE)
    return outputs.status(Status.UNDER_BAR if missed else Status.DONE)


def _check_paths(rows_name: str, outputs: list[str | None], html_path: str | None, settings: "Settings") -> None:
    from longcheck.batch.index import reports_folder
    from longcheck.retrieval.source_files import source_files

    if html_path and _is_stream(html_path):
        raise InputError("--html writes a folder of reports beside its index, so it needs a file's path")
    check_outputs(outputs, [rows_name, *source_files(settings.sources)])
    files = [Path(output) for output in outputs if output and not _is_stream(output)]
    if html_path:
        files.append(reports_folder(Path(html_path)))
        check_outputs([files[-1] / "answer-1.html"], [rows_name])
    refuse_inside_sources(files, settings.sources)


def _is_stream(name: str) -> bool:
    return (
        name == STANDARD_STREAM
        or name.startswith(("/dev/std", "/dev/fd/"))
        or (Path(name).exists() and not (Path(name).is_file() or Path(name).is_dir()))
    )


def _rereadable(name: str, copy: Path) -> Path:
    """Rows are read more than once, which a pipe does not allow."""
    if not _is_stream(name):
        return Path(name)
    with click.open_file(name, "rb") as stream, copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy


def _deliver(draft: Path, name: str) -> None:
    if name == STANDARD_STREAM:
        with draft.open("rb") as file, writing_to(sys.stdout):
            shutil.copyfileobj(file, sys.stdout.buffer)
        return
    try:
        with (
            draft.open("rb") as file,
            click.open_file(name, "wb") if _is_stream(name) else replacing(Path(name).resolve(), exclusive=True) as to,
        ):
            shutil.copyfileobj(file, to)
    except OSError as error:
        raise InputError(f"cannot write {name}: {error.strerror}") from error


def _export(
    outputs: Outputs,
    results: Path,
    summary: "Summary",
    scratch: Path,
    title: str,
    json_path: str | None,
    html_path: str | None,
    csv_path: str | None,
) -> None:
    from longcheck.batch.index import write_index
    from longcheck.batch.results import read_results
    from longcheck.batch.table import write_table

    with outputs.writing():
        if json_path:
            write_whole(json_path, summary.model_dump_json(indent=2) + "\n")
    with outputs.writing():
        if html_path:
            write_index(read_results(results), summary, Path(html_path), title=title)
    with outputs.writing():
        if csv_path:
            with (scratch / "table").open("wb") as file:
                write_table(read_results(results), file)
            _deliver(scratch / "table", csv_path)
