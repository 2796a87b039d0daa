"""Reading a stored report, and the JSON Schema that describes one."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from longcheck.documents.decoding import decode
from longcheck.documents.formats import reading
from longcheck.errors import InputError
from longcheck.files import STANDARD_STREAM
from longcheck.records import Counts, Report, Span
from longcheck.report.score import score_of

_KNOWN_SCHEMA = 1
_JSON_SCHEMA_DRAFT = "https://json-schema.org/draft/2020-12/schema"
_SCORE_ROUNDING = 0.005


def read_report(name: str) -> Report:
    """Read a file, or standard input."""
    piped = name == STANDARD_STREAM
    with reading("standard input" if piped else name):
        return parse_report(sys.stdin.buffer.read() if piped else Path(name).read_bytes())


def parse_report(data: str | bytes | Mapping[str, Any]) -> Report:
    """Read a report, or a batch's line, whose extra fields are ignored."""
    fields = data if isinstance(data, Mapping) else _load(decode(data) if isinstance(data, bytes) else data)
    if isinstance(fields, Mapping) and "schema" not in fields and isinstance(fields.get("error"), Mapping):
        raise InputError(f"it holds no report, but an error: {fields['error'].get('message')}")
    if not isinstance(fields, Mapping) or "schema" not in fields:
        raise InputError("not a longcheck report: it has no 'schema' field")
    if fields["schema"] != _KNOWN_SCHEMA:
        raise InputError(f"the report has schema {fields['schema']!r:.20}, and this longcheck reads {_KNOWN_SCHEMA}")
    try:
        report = Report.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"not a valid report: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    if fault := next(_contradictions(report), None):
        raise InputError(f"not a valid report: {fault}")
    return report


def report_schema() -> dict[str, Any]:
    schema = Report.model_json_schema()
    # The record fills in its version, but a stored report must name it.
    return {"$schema": _JSON_SCHEMA_DRAFT, **schema, "required": ["schema", *schema["required"]]}


def _load(text: str) -> Any:
    try:
        return from_json(text.removeprefix("\ufeff").encode(errors="surrogatepass"), allow_inf_nan=False)
    except ValueError as error:
        hint = "; of a batch, give one line" if "trailing characters" in str(error) else ""
        raise InputError(f"not a longcheck report: not JSON ({error}){hint}") from error


def _contradictions(report: Report) -> Iterator[str]:
    """Faults that would make the drawn report lie, such as a score that its claims do not give."""
    counts = Counts.of(report.claims)
    score = score_of(counts)
    if report.counts != counts or report.complete == bool(counts.failed):
        yield "'counts' or 'complete' does not agree with the claims' verdicts"
    if (report.score is None) != (score is None) or abs((report.score or 0) - (score or 0)) > _SCORE_ROUNDING:
        yield "'score' does not agree with the claims' verdicts"
    if any(not 0 <= start <= end <= len(claim.text) for claim in report.claims for start, end in claim.unsupported):
        yield "a span in 'unsupported' lies outside its claim"
    for start, end in _spans(report):
        if not 0 <= start <= end <= len(report.text):
            yield f"the span [{start}, {end}] lies outside the text"


def _spans(report: Report) -> Iterator[Span]:
    for claim in report.claims:
        yield from claim.spans
        yield from ((start, start) for start in claim.repeats)
    yield from ((each.at, each.at) for each in report.ornaments)
    for skipped in report.skipped:
        yield from skipped.spans
    for block in report.blocks:
        yield block.span
        yield from (run.span for run in block.runs)
