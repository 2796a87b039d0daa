"""Each row against the gate."""

from collections.abc import Iterable, Iterator

from longcheck.batch.results import Result
from longcheck.batch.rows import BrokenRow, Row
from longcheck.report.gate import Gate, GateResult


def gate_results(
    gate: Gate, rows: Iterable[Row | BrokenRow], results: Iterable[Result], file: str | None
) -> Iterator[GateResult]:
    for row, result in zip(rows, results, strict=False):
        name, report, error = result.name if result.id is None else str(result.id), result.report, result.failure
        # The mean score leaves refusals out, and --max-no-claims holds their share.
        failure, claims = gate.failure(report) if report and report.claims and not error else (None, ())
        yield GateResult(name, file, row.line, report, error.message if error else None, failure, claims)
