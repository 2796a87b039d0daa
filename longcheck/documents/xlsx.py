"""Excel workbooks to paragraphs: each cell as its sheet shows it."""

import re
import warnings
from datetime import datetime, time
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.utils import coordinate_to_tuple

from longcheck.documents.grids import grid_paragraphs
from longcheck.documents.limits import MAX_SHEET_CELLS, MAX_SOURCE_CHARACTERS, MAX_XLSX_XML_BYTES, check_limit
from longcheck.documents.office import edited, opening, xml_parts, zipped
from longcheck.records import Paragraph

_HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")
_UNCALCULATED = re.compile(rb'(?<!t="str")><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_UNNAMED = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja) ?\d*")
_LITERAL = re.compile(r'"([^"]*)"')


def xlsx_paragraphs(data: bytes) -> tuple[list[Paragraph], tuple[str, ...]]:
    """With what was left unread."""
    paragraphs: list[Paragraph] = []
    unread = set()
    with opening("an Excel"), warnings.catch_warnings(action="ignore"):
        parts = xml_parts(data, MAX_XLSX_XML_BYTES)
        for name in [name for name in parts if re.fullmatch(r"xl/worksheets/[^/]+", name)]:
            if _HIDDEN.search(parts[name]):
                parts[name] = edited(parts[name], _drop_hidden_cells)
                unread.add("hidden rows or columns")
            if _UNCALCULATED.search(parts[name]):
                unread.add("formulas that were never calculated")
        cells = characters = 0
        for sheet in openpyxl.load_workbook(zipped(parts), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                unread.add("hidden sheets")
                continue
            sheet.reset_dimensions()  # some programs declare a wrong size
            rows = []
            for row in sheet.iter_rows():
                rows.append([_shown(cell) for cell in row])
                cells, characters = cells + len(row) + 1, characters + sum(map(len, rows[-1]))
                check_limit(cells, MAX_SHEET_CELLS, "cells")
                check_limit(characters, MAX_SOURCE_CHARACTERS, "characters")
            paragraphs += grid_paragraphs(rows, "" if _UNNAMED.fullmatch(sheet.title) else sheet.title)
    return paragraphs, tuple(sorted(unread))


def _drop_hidden_cells(sheet: etree._Element) -> None:
    def is_hidden(element: etree._Element) -> bool:
        return element.get("hidden") in ("1", "true")

    columns = [
        range(int(each.get("min")), int(each.get("max")) + 1) for each in sheet.iter("{*}col") if is_hidden(each)
    ]
    for row in sheet.iter("{*}row"):
        for place, cell in enumerate(row, 1):
            column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else place
            if is_hidden(row) or any(column in hidden for hidden in columns):
                del cell[:]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e" or (cell.font and cell.font.strike):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    if isinstance(value, int | float):
        return _number(value, cell.number_format.partition(";")[0])
    return " ".join(str(value).split())


def _number(value: float, pattern: str) -> str:
    """With its per cent sign, currency or unit. It is not rounded as shown, since a claim may be more exact."""
    bare = _LITERAL.sub("", pattern)
    if "%" in bare:
        return f"{value * 100:.12g}%"
    if sign := re.search(r"[$€£¥₹]", re.sub(r"\[\$(?=[^\]]*\])", "[", pattern)):
        return f"{'-' * (value < 0)}{sign[0]}{abs(value):,.15g}"
    if re.fullmatch("0{2,}", bare):
        return f"{value:0{len(bare)}.0f}"  # a code with leading zeros
    # A comma at the end divides by a thousand, so that "M" after it is no unit of the value itself.
    unit = "" if re.search(r"[0#],(?![0#])", bare) else " ".join(_LITERAL.findall(pattern)).strip(" -")
    return f"{value:.15g} {unit}".rstrip()
