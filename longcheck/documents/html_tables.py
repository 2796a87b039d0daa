"""HTML tables to cells under their right headers, whatever rows and columns they span."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice, takewhile

from lxml.html import HtmlElement

from longcheck.documents.layout import UnplacedBlock, UnplacedRun, text_of

_LONGEST_CELL = 2000
_MOST_SPANNED = 100
_SPARE_PER_CELL = 5


@dataclass(frozen=True, slots=True)
class _Cell:
    pieces: list[UnplacedRun]
    is_header: bool


_Row = dict[int, _Cell]
"""By column. A cell that spans several stands under each."""


def holds_data(table: HtmlElement) -> bool:
    """Older pages use tables to place whole articles: those are read as plain blocks."""
    rows = [_cells(row) for row in _rows(table)]
    return (
        table.get("role") != "presentation"
        and any(len(row) > 1 for row in rows)
        and not any(_is_long(cell) for row in rows for cell in row)
        and next(table.iter("h1", "h2"), None) is None
        and all(child.tag in ("caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr") for child in table)
    )


def table_drafts(table: HtmlElement, read: Callable[[HtmlElement], list[UnplacedRun]]) -> Iterator[UnplacedBlock]:
    """Row 0 is the header; its cells are empty if the table has none."""
    yield from (UnplacedBlock("paragraph", read(caption)) for caption in table.iterfind("caption"))
    rows = [row for row in _grid(table, read) if any(cell.pieces for cell in row.values())]
    titles = list(takewhile(lambda row: len({id(cell) for cell in row.values()}) == 1, rows))
    yield from (UnplacedBlock("paragraph", next(iter(row.values())).pieces) for row in titles)
    rows = rows[len(titles) :]
    depth = _header_depth(rows)
    for column in range(max((max(row) + 1 for row in rows), default=0)):
        above = {id(row[column]): row[column] for row in rows[:depth] if column in row}
        yield UnplacedBlock(
            "cell", [piece for cell in above.values() for piece in (*cell.pieces, UnplacedRun(" "))], cell=(0, column)
        )
    for number, row in enumerate(_with_full_labels(rows[depth:]), 1):
        for column in range(max(row) + 1):
            opens = column in row and row[column] is not row.get(column - 1)
            yield UnplacedBlock("cell", row[column].pieces if opens else (), cell=(number, column))


def _with_full_labels(rows: list[_Row]) -> Iterator[_Row]:
    """An infobox's "• Total" means nothing without the "Area" above it."""
    group = ""
    for row in rows:
        label = text_of(row[0].pieces).strip() if 0 in row and row[0].is_header else ""
        if not label.startswith("•"):
            group = "".join(piece.text for piece in row[0].pieces if "citation" not in piece.styles) if label else ""
        elif group:
            first, *others = row[0].pieces
            row = row | {
                0: _Cell([UnplacedRun(f"{group}, "), replace(first, text=first.text.lstrip("•")), *others], True)
            }
        yield row


def _rows(table: HtmlElement) -> list[HtmlElement]:
    return list(table.xpath("tr | */tr"))


def _cells(row: HtmlElement) -> list[HtmlElement]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def _is_long(cell: HtmlElement) -> bool:
    return any(length > _LONGEST_CELL for length in accumulate(len(text.strip()) for text in cell.itertext()))


def _grid(table: HtmlElement, read: Callable[[HtmlElement], list[UnplacedRun]]) -> list[_Row]:
    elements = _rows(table)
    grid: list[_Row] = [{} for _ in elements]
    spare = 2 * _MOST_SPANNED  # a budget, so that a few bytes cannot ask for a vast grid
    for number, element in enumerate(elements):
        column = 0
        for source in _cells(element):
            while column in grid[number]:
                column += 1
            cell = _Cell(read(source), source.tag == "th" or element.getparent().tag == "thead")
            width, height = _span(source, "colspan"), min(_span(source, "rowspan"), len(grid) - number)
            if width * height > spare:
                width = height = 1
            spare += _SPARE_PER_CELL - width * height
            for row in grid[number : number + height]:
                row.update(dict.fromkeys(range(column, column + width), cell))
            column += width
    return grid


def _span(cell: HtmlElement, name: str) -> int:
    found = re.match(r"[1-9]\d{0,2}", cell.get(name, ""))
    return min(int(found[0]), _MOST_SPANNED) if found else 1


def _header_depth(rows: list[_Row]) -> int:
    """How many rows are header. Where none is marked, as in Word, it is the first, unless it is a label and value."""
    if len(rows) < 2:
        return 0
    if any(cell.is_header for cell in rows[0].values()):
        marked = takewhile(lambda row: all(cell.is_header or not cell.pieces for cell in row.values()), rows[:-1])
        return len(list(islice(marked, 4)))
    texts = [text_of(cell.pieces).strip() for cell in rows[0].values()]
    if all("strong" in piece.styles for cell in rows[0].values() for piece in cell.pieces if piece.text.strip()):
        return 1
    if any(text[:1].isdigit() or text.endswith(":") for text in texts):
        return 0
    return int(len(texts) > 2 or all(1 in row and re.search(r"\d", text_of(row[1].pieces)) for row in rows[1:]))
