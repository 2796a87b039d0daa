"""`longcheck claims`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from longcheck.cli.console import tell
from longcheck.cli.options import model_options, settings_from
from longcheck.cli.status import Status
from longcheck.files import STANDARD_STREAM, check_outputs, write_whole

if TYPE_CHECKING:
    from longcheck.checker import Checker
    from longcheck.records import Extraction

_SCHEMA = 1
_ROW_FILES = (".jsonl", ".json", ".csv")


@click.command("claims")
@click.argument("file")
@click.option("--json", "out", default=STANDARD_STREAM, metavar="PATH", help="Where to write them.  [default: -]")
@click.option("--question", default="", metavar="TEXT", help="The question that the text answers.")
@model_options
def claims_command(file: str, out: str, question: str, **options: Any) -> Status:
    """Only extract the claims of a text, or of each row in a rows file."""
    from longcheck.checker import Checker
    from longcheck.cli.inputs import read_input

    settings = settings_from(options)
    check_outputs([out], [file])
    checker = Checker(settings, notify=tell)
    if file.lower().endswith(_ROW_FILES):
        return _extract_rows(checker, Path(file), out, question)
    extraction = checker.extract(read_input(file, settings), question=question)
    for warning in extraction.warnings:
        tell(warning)
    write_whole(out, json.dumps(_stored(extraction), ensure_ascii=False, indent=1) + "\n")
    return Status.DONE


def _extract_rows(checker: "Checker", path: Path, out: str, question: str) -> Status:
    from longcheck.batch.rows import BrokenRow, read_rows

    lines: list[dict[str, Any]] = []
    for row in read_rows(path):
        if isinstance(row, BrokenRow):
            tell(f"line {row.line}: {row.message}")
            lines.append(
                {
                    "schema": _SCHEMA,
                    "id": row.id,
                    "line": row.line,
                    "error": {"code": "bad_row", "message": row.message},
                }
            )
        else:
            lines.append({"id": row.id} | _stored(checker.extract(row.response or "", question=row.prompt or question)))
    for warning in dict.fromkeys(warning for line in lines for warning in line.get("warnings", ())):
        tell(warning)
    write_whole(out, "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines))
    return Status.INCOMPLETE if any("error" in line for line in lines) else Status.DONE


def _stored(extraction: "Extraction") -> dict[str, Any]:
    return {"schema": _SCHEMA} | extraction.model_dump(mode="json")
