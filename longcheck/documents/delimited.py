"""Values parted by tabs, semicolons or commas: a CSV file, or a table that was pasted into a text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile

from longcheck.documents.grids import is_header
from longcheck.documents.limits import MAX_SOURCE_CHARACTERS
from longcheck.errors import InputError
from longcheck.records import Span

_DELIMITERS = "\t;,"
_CELLS = {mark: re.compile(rf' *(?:"((?:[^"]|"")*+)" *|([^{mark}]*))({mark}|$)') for mark in _DELIMITERS}
_LINES_SAMPLED = 50
_LONGEST_LINE = 2000
_WORDS_IN_A_HEADER = 5
_NO_HEADER = re.compile(r".*[:.!?=({]|\W|\w[.)]")


def csv_rows(text: str) -> tuple[list[list[str]], str]:
    """The rows, and their delimiter: the one that parts the most lines into as many cells."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_SOURCE_CHARACTERS))
    text = re.sub(r'\A"?sep=."?\r?\n', "", text)  # Excel's own hint

    def agreement(mark: str) -> int:
        rows = islice(csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=mark), _LINES_SAMPLED)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    delimiter = max("\t;|,", key=agreement) if any(map(agreement, "\t;|,")) else ","
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [[" ".join(cell.split()) for cell in row] for row in reader]
    if delimiter != "\t" and reader.line_num > len(rows) and text.count('"') % 2:
        raise InputError("a quotation mark in it is never closed")
    return rows, delimiter


def pasted_table(lines: Sequence[str], start: int = 0) -> list[list[Span]]:
    """The cells of each line from `start` on, for as long as they make a table under a header."""
    for mark in _DELIMITERS:
        header = _cells(lines[start], mark) if mark in lines[start] else []
        names = [lines[start][slice(*span)] for span in header]
        is_spaced = mark != "\t" and f"{mark} " in lines[start]
        if not _could_head(names) or (is_spaced and not _has_numbers(lines, start)):
            continue
        following = (_cells(lines[at], mark) for at in range(start + 1, len(lines)))
        rows = list(takewhile(lambda cells: len(cells) == len(header), following))  # noqa: B023 - used at once
        is_indented = any(first[0] == first[1] for first, *_ in rows[:1])
        if len(rows) >= (1 if mark == "\t" or (len(header) > 2 and not is_spaced) else 2) and not is_indented:
            return [header, *rows]
    return []


def unquoted(cell: str) -> str:
    return cell.replace('""', '"')


def _could_head(names: Sequence[str]) -> bool:
    # "Revenue was 1,000" is no header, nor is "1.\tOpen the lid".
    is_prose = any(len(name.split()) > _WORDS_IN_A_HEADER or _NO_HEADER.fullmatch(name) for name in names)
    return is_header(names) and all(names[1:]) and not is_prose and not any(re.match(r"\d{3}\b", n) for n in names)


def _has_numbers(lines: Sequence[str], start: int) -> bool:
    """With spaces after its commas a table looks like verse, but for a cell that is a number in each row."""
    rows = lines[start + 1 : start + 3]
    return len(rows) == 2 and all(re.search(r"[,;] [$€£]?\d[\d.]*%?\s*(?:[,;] |$)", row) for row in rows)


def _cells(line: str, mark: str) -> list[Span]:
    cells: list[Span] = []
    for found in _CELLS[mark].finditer(line) if len(line) <= _LONGEST_LINE else ():
        start = found.start(1 if found[1] is not None else 2)
        cells.append((start, start + len(found[1] if found[1] is not None else found[2].rstrip())))
        if not found[3]:
            break
    return cells
