"""Check rows into an output file, continuing from whatever an earlier run left there."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from longcheck.batch.journal import Journal, sole_writer
from longcheck.batch.results import BUG, Result, Stamp, locate_results
from longcheck.batch.rows import BrokenRow, Row, id_key
from longcheck.errors import CheckError, InputError
from longcheck.files import is_disk_full
from longcheck.records import Failure, Report

if TYPE_CHECKING:
    from longcheck.checker import Checker

Outcome = Report | Failure
CheckRows = Callable[[Iterable[Row]], Iterable[tuple[Row, Outcome]]]
"""Checks each row once, and gives the outcomes in any order."""

_WAY_OUT = "choose another --out, or add --restart to discard it"


def run_batch(
    checker: "Checker",
    rows: Iterable[Row | BrokenRow],
    out: Path,
    *,
    restart: bool = False,
    check_rows: CheckRows | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    notify: Callable[[str], None] = lambda message: None,
) -> None:
    """Leave in `out` one line for each row, in the rows' order. `rows` is iterated more than once.

    Complete results already in `out` are kept; incomplete ones are tried again.
    """
    out = out.resolve() if out.is_symlink() else out
    run = checker.fingerprint()
    places, broken = _survey(rows)
    total = len(places) + len(broken)
    with sole_writer(out):
        kept = {} if restart or not out.exists() else _finished(out, run, places)
        if kept:
            notify(f"{out} already holds {len(kept)} of {total} rows")
        waiting = len(kept) < len(places)
        if waiting and check_rows is None:
            checker.load()  # before the file is touched, and so that a fault here is not blamed on each row

        to_check = set(range(total)) - kept.keys()
        journal = Journal(out, kept)
        for position, row in broken.items():
            error = Failure(code="bad_row", message=row.message)
            journal.append(position, Result(batch=Stamp(run=run), id=row.id, line=row.line, error=error).to_line())
        if waiting:
            on_progress(len(journal), total)
            pending = (row for position, row in enumerate(rows) if position in to_check and isinstance(row, Row))
            for checked, outcome in (check_rows or partial(_check_in_turn, checker))(pending):
                position, digest = places.get(id_key(checked.id), (0, None))
                if digest != checked.digest():
                    raise InputError("the rows changed while they were being checked")
                journal.append(position, _result(checked, outcome, Stamp(run=run, row=digest)).to_line())
                on_progress(len(journal), total)
        if len(journal) < total:
            raise InputError("the rows changed while they were being checked")
        journal.put_in_order()


def check_row(checker: "Checker", row: Row) -> Outcome:
    """One row is one check, so that no verdict depends on another row, and no fault spreads to one."""
    try:
        return checker.check(row.response, question=row.prompt, contexts=row.contexts, claims=row.claims)
    except CheckError as error:
        return Failure(code=error.code, message=error.message)
    except InputError as error:
        return Failure(code="bad_input", message=str(error))
    except Exception as error:
        if os.environ.get("LONGCHECK_DEBUG") or is_disk_full(error):
            raise
        return Failure(code=BUG, message=f"a bug in longcheck: {type(error).__name__}: {error}")


def _check_in_turn(checker: "Checker", rows: Iterable[Row]) -> Iterator[tuple[Row, Outcome]]:
    return ((row, check_row(checker, row)) for row in rows)


def _result(row: Row, outcome: Outcome, stamp: Stamp) -> Result:
    if isinstance(outcome, Failure):
        return Result(batch=stamp, id=row.id, line=row.line, error=outcome)
    return Result(batch=stamp, id=row.id, report=outcome)


def _survey(rows: Iterable[Row | BrokenRow]) -> tuple[dict[str, tuple[int, str]], dict[int, BrokenRow]]:
    """Each sound row's position and digest by its id, and the broken rows by their position."""
    places, broken = {}, {}
    for position, row in enumerate(rows):
        if isinstance(row, BrokenRow):
            broken[position] = row
        elif (key := id_key(row.id)) in places:
            raise InputError(f"the id {key} is repeated")
        else:
            places[key] = position, row.digest()
    return places, broken


def _finished(out: Path, run: str, places: dict[str, tuple[int, str]]) -> dict[int, int]:
    """The offsets of the complete lines in `out`, by their row's position."""
    offsets = {}
    try:
        for offset, result in locate_results(out, unfinished=True):
            if not result.complete:
                continue
            key = id_key(result.id)
            if result.batch.run != run:
                raise InputError(f"{out} was made with other settings, sources or models, or by another version")
            if key not in places:
                raise InputError(f"{out} holds a result for the id {key}, which no sound row has now")
            position, digest = places[key]
            if result.batch.row != digest:
                raise InputError(f"the row with the id {key} has changed since {out} was made")
            offsets[position] = offset
    except InputError as error:
        raise InputError(f"{error}: {_WAY_OUT}") from error
    return offsets
