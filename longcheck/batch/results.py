"""A batch's output: one JSON line for each row. The lines are a released format."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from longcheck.batch.rows import RowId, id_key
from longcheck.errors import InputError
from longcheck.records import Failure, Record, Report
from longcheck.report.stored import parse_report

BUG = "bug"

_OPENING = b'{"batch":'


class Stamp(Record):
    """What made a line, so that a resumed run mixes in nothing else."""

    schema_version: Literal[1] = Field(default=1, alias="schema")
    run: str
    """The checker's fingerprint."""
    row: str | None = None
    """The row's digest; null for a row that could not be read."""


class Result(Record):
    """One row's outcome: a report, or else an error."""

    batch: Stamp
    id: RowId | None
    report: Report | None = None
    error: Failure | None = None
    line: int | None = None
    """Where a row with an error stands in its file."""

    @property
    def complete(self) -> bool:
        return self.report is not None and self.report.complete

    @property
    def failure(self) -> Failure | None:
        """Why the row is incomplete: its own error, or that of its first failed claim."""
        errors = (claim.error for claim in self.report.claims if claim.error) if self.report else iter(())
        return None if self.complete else self.error or next(errors, Failure(code="unknown", message="not checked"))

    @property
    def met_a_bug(self) -> bool:
        return self.error is not None and self.error.code == BUG

    @property
    def name(self) -> str:
        return f"line {self.line}" if self.line else f"id {id_key(self.id)}"

    def to_line(self) -> bytes:
        """The report's own fields stand at the top level, so that each such line is a report too."""
        fields = {"batch": self.batch.model_dump(), "id": self.id}
        if self.report:
            fields |= self.report.model_dump(mode="json")
        else:
            fields |= {"score": None, "complete": False} | self.model_dump(include={"line", "error"})
        # ASCII, because some readers take U+2028 and its kin for line ends.
        return json.dumps(fields, separators=(",", ":")).encode() + b"\n"


def read_results(path: Path) -> Iterator[Result]:
    """Stream a batch's output."""
    return (result for _, result in locate_results(path))


def locate_results(path: Path, *, unfinished: bool = False) -> Iterator[tuple[int, Result]]:
    """Each line's offset and result. With `unfinished`, a last line that a kill cut short is passed over."""
    try:
        with path.open("rb") as file:
            offset = 0
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        yield offset, parse_result(line)
                except ValueError as error:
                    torn = not line.endswith(b"\n") and (number > 1 or _OPENING.startswith(line[: len(_OPENING)]))
                    if not (torn and unfinished):
                        problem = "the line is cut off; run its batch again to finish it" if torn else error
                        raise InputError(f"{path}, line {number}: {problem}") from error
                offset += len(line)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def parse_result(line: bytes) -> Result:
    try:
        fields = json.loads(line)
        version = fields["batch"]["schema"]
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise ValueError("this is not the output of `longcheck batch`") from error
    if version != 1:
        raise ValueError(f"batch output of schema {version} needs a newer longcheck")
    try:
        return Result.model_validate(fields | {"report": None if fields.get("error") else parse_report(fields)})
    except InputError as error:
        raise ValueError(str(error)) from error
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"the result is damaged at `{first['loc'][-1]}`: {first['msg'].lower()}") from error
