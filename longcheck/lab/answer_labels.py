"""Rows of answers with a label each: whether the answer is good, or where its errors are."""

import gzip
import json
import shutil
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from longcheck.batch.rows import BrokenRow, Row, RowFile
from longcheck.errors import InputError
from longcheck.lab.labelled import keyword
from longcheck.lab.packs import MarkedError
from longcheck.records import Span

_GOOD = "true 1 1.0 yes good pass correct faithful supported".split()
_BAD = "false 0 0.0 no bad fail incorrect unfaithful unsupported refuted hallucinated".split()
_ERRORS = TypeAdapter(list[MarkedError])


@dataclass(frozen=True)
class AnswerLabel:
    row: Row
    is_good: bool
    errors: tuple[Span, ...] | None
    """None where only the whole answer is labelled."""


def read_answer_labels(path: Path, fields: Mapping[str, str], scratch: Path) -> list[AnswerLabel] | None:
    """None if the file holds claims, or no answers."""
    try:
        rows = RowFile(_unpacked(path, scratch), fields, name=str(path))
    except (InputError, OSError, EOFError, zlib.error):
        if fields or path.suffix.lower() in (".csv", ".tsv"):
            raise
        return None
    given = list(zip(rows, rows.other_fields("label", "errors", "claim"), strict=True))
    if any("claim" in others for _, others in given) or not any(isinstance(row, Row) for row, _ in given):
        return None
    labels = []
    for row, others in given:
        try:
            if isinstance(row, BrokenRow):
                raise ValueError(row.message)
            labels.append(_label(row, others))
        except ValueError as error:
            raise InputError(f"{path}: line {row.line}: {error}") from error
    return labels


def _unpacked(path: Path, scratch: Path) -> Path:
    if path.suffix.lower() != ".gz":
        return path
    with gzip.open(path) as packed, (scratch / path.stem).open("wb") as file:
        shutil.copyfileobj(packed, file)
    return scratch / path.stem


def _label(row: Row, others: dict[str, Any]) -> AnswerLabel:
    if (errors := others.get("errors")) not in (None, ""):
        try:
            spans = tuple(
                each.span for each in _ERRORS.validate_json(errors if isinstance(errors, str) else json.dumps(errors))
            )
        except ValueError as error:
            raise ValueError('errors: write a list like [{"span": [start, end]}]') from error
        if any(not 0 <= start <= end <= len(row.response or "") for start, end in spans):
            raise ValueError("errors: a span lies outside the response")
        return AnswerLabel(row, not spans, spans)
    if (word := keyword(str(others.get("label")))) not in (*_GOOD, *_BAD):
        raise ValueError("the row needs a `label` (good or bad, true or false) or a list of `errors`")
    return AnswerLabel(row, word in _GOOD, None)
