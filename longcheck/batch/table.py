"""A batch as CSV for a spreadsheet: one line for each claim, and one for each answer without any."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from longcheck.batch.results import Result
from longcheck.text.controls import without_escapes

_COLUMNS = (
    "id",
    "score",
    "claim",
    "verdict",
    "p_true",
    "confidence",
    "evidence",
    "source",
    "error",
    "prompt",
    "unchecked",
    "warnings",
)
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_KEPT_AS_TEXT = re.compile(
    r"""\s*[=+\-@＝＋－＠] | [\t\r\n']
      | (?![1-9]\d{0,10}\Z|0\Z) (?=.*\d) [\d\s.,:/%$€£()+\-eE]+ \Z
      | (?i: true | false | (\d+[-/\ ])? (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* [-/\ ]?\d+ ) \Z""",
    re.VERBOSE,
)


def write_table(results: Iterable[Result], file: BinaryIO) -> None:
    # Without the byte order mark, Excel does not read UTF-8.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    table = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    table.writeheader()
    for result in results:
        table.writerows({name: _as_text(cell) for name, cell in line.items()} for line in _lines(result))
    text.detach()


def _lines(result: Result) -> Iterator[dict[str, object]]:
    report = result.report
    if report is None:
        yield {"id": result.id, "verdict": "error", "error": f"{result.name}: {result.error and result.error.message}"}
        return
    shared = {"id": result.id, "score": report.score, "prompt": report.question, "unchecked": report.unchecked}
    shared["warnings"] = " ".join(report.warnings) or None
    if not report.claims:
        yield shared | {"verdict": "no claims"}
    for claim in report.claims:
        proof = claim.proof
        yield shared | {
            "claim": claim.text,
            "verdict": claim.verdict,
            "p_true": claim.p_true,
            "confidence": None if claim.error else claim.confidence,
            "evidence": " … ".join(filter(None, [*(each.quote for each in proof), claim.working])) or None,
            "source": "the model's own knowledge" if claim.basis == "knowledge" else proof[0].url if proof else None,
            "error": claim.error and claim.error.message,
        }


def _as_text(cell: object) -> object:
    text = str(cell) if isinstance(cell, int) and abs(cell) >= 10**11 else cell
    text = without_escapes(text) if isinstance(text, str) else text
    return f"'{text}" if isinstance(text, str) and _NOT_KEPT_AS_TEXT.match(text) else text
