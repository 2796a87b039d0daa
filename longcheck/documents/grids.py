"""A sheet's cells to paragraphs. Nothing marks its titles and headers, so they are told by their shape."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, zip_longest

from longcheck.documents.tables import Table
from longcheck.records import Paragraph

Row = Sequence[str]

_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?\d[\d.,' \xa0\u202f]*[%$€£)]?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ENGLISH = re.compile(r"\D{0,4}(?:\d+\.(?:\d\d?|\d{4,})|0\.\d+|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:,\d{3}){2,})\D{0,4}")
_CONTINENTAL = re.compile(
    r"\D{0,4}(?:\d+,(?:\d\d?|\d{4,})|0,\d+|\d{1,3}(?:[. \xa0\u202f]\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,})\D{0,4}"
)
_EITHER = re.compile(r"\D{0,4}[1-9]\d{0,2}[.,]\d{3}\D{0,4}")
_GROUPED = re.compile(r"(?<=\d)[ '\xa0\u202f](?=\d{3}(?!\d))")
_IN_GROUPS = re.compile(r"\D{0,4}\d{1,3}(?:[ '\xa0\u202f]\d{3})+(?:\.\d+)?\D{0,4}")
_MOST_TITLES = 3
_ROWS_SAMPLED = 30
_LONGEST_HEADING = 200


def grid_paragraphs(rows: Sequence[Row], heading: str = "", caption: str = "") -> Iterator[Paragraph]:
    notation = _from_continental if _has_decimal_commas(rows) else _from_english
    for lines in _tables(rows):
        first = _first_of_the_table(lines)
        titles, (header, *body) = lines[:first], lines[first:]
        if not is_header(header) or not body:
            header, body = [], lines[first:]
        elif titles and _spans_columns(titles[-1], header):
            *titles, upper = titles
            above: Iterator[str] = accumulate(upper, lambda left, cell: cell or left)
            header = [f"{top} {own}".strip() for top, own in zip_longest(above, header, fillvalue="")]
        texts = [" ".join(filter(None, title)) for title in titles]
        own_heading = ", ".join(filter(None, [heading, *texts[:1]]))[:_LONGEST_HEADING]
        yield from (Paragraph(text=text, heading=own_heading) for text in texts)
        table = Table([cell.replace("_", " ") for cell in header], own_heading, " ".join([caption, *texts]), notation)
        yield from (paragraph for row in body if row != header for paragraph in table.row(row))


def is_header(row: Row) -> bool:
    """It may name years, but no other number stands in it."""
    cells = [cell for cell in row if cell]
    return len(cells) > 1 and not any(map(_is_amount, cells)) and not _YEAR.fullmatch(row[0])


def ambiguous_number(rows: Sequence[Row]) -> str | None:
    """One such as "1,234", if no other number in the rows shows what the comma and the point mean."""
    cells = [cell for row in rows for cell in row]
    is_settled = any(_ENGLISH.fullmatch(cell) or _CONTINENTAL.fullmatch(cell) for cell in cells)
    return None if is_settled else next(filter(_EITHER.fullmatch, cells), None)


def _is_amount(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def _tables(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """Empty rows part two tables only where a header over numbers follows."""
    table: list[Row] = []
    has_rows = False
    for filled, group in groupby(rows, key=any):
        if filled:
            lines = list(group)
            header, *body = lines[_first_of_the_table(lines) :][:2]
            over_numbers = body and any(top and _is_amount(cell) for top, cell in zip(header, body[0], strict=False))
            if has_rows and is_header(header) and over_numbers:
                yield table
                table = []
            table += lines
            has_rows = (
                has_rows or len(lines) > _MOST_TITLES or any(_is_amount(cell) for line in lines[1:] for cell in line)
            )
    if table:
        yield table


def _first_of_the_table(lines: Sequence[Row]) -> int:
    """Titles are narrower than the table. A header may leave its corner empty."""
    widest = max(map(_width, lines[:_ROWS_SAMPLED]))
    least = min(widest, max(2, widest - 1))
    for at, line in enumerate(lines):
        is_label = _width(line) < widest and line[0] != "" and (line[0].endswith(":") or _width(line) == 2)
        if _width(line) >= least and not is_label:
            return at
    return 0


def _spans_columns(upper: Row, header: Row) -> bool:
    """A merged cell keeps its text in its first column alone."""
    return _width(upper) > 1 and not upper[0] and len(upper) <= len(header)


def _width(row: Row) -> int:
    return sum(map(bool, row))


def _has_decimal_commas(rows: Sequence[Row]) -> bool:
    cells = [cell for row in rows for cell in row if "," in cell or "." in cell]
    return any(map(_CONTINENTAL.fullmatch, cells)) and not any(map(_ENGLISH.fullmatch, cells))


def _from_english(cell: str) -> str:
    return _GROUPED.sub(",", cell) if _IN_GROUPS.fullmatch(cell) else cell


def _from_continental(cell: str) -> str:
    if _CONTINENTAL.fullmatch(cell) or _EITHER.fullmatch(cell):
        return _GROUPED.sub(",", cell.translate(str.maketrans(",.", ".,")))
    return _from_english(cell)
