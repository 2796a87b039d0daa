"""The lines of a PDF's pages, each with its place and size."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import pypdfium2
from pypdfium2 import raw

from longcheck.documents.limits import MAX_PDF_PAGES, MAX_SOURCE_CHARACTERS, check_limit
from longcheck.errors import InputError

WRAP_HYPHEN = "\x02"
"""PDFium's stand-in for a hyphen at the end of a line."""
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_LOCK = threading.Lock()  # PDFium must never be called from two threads at once


@dataclass(frozen=True, slots=True)
class Line:
    columns: tuple[str, ...]
    """Its text, parted at gaps too wide to be spaces."""
    gaps: tuple[tuple[float, float], ...]
    left: float
    right: float
    baseline: float
    size: float
    first_word: float
    """The width of its first word."""

    @property
    def text(self) -> str:
        return " ".join(self.columns)


@dataclass(frozen=True, slots=True)
class PdfPages:
    title: str
    lines: list[list[Line]]
    image_shares: list[float]
    """How much of each page its images cover."""


@dataclass(frozen=True, slots=True)
class _Glyph:
    text: str
    left: float
    right: float
    baseline: float
    size: float


def read_lines(data: bytes) -> PdfPages:
    try:
        with _LOCK, closing(pypdfium2.PdfDocument(data)) as pdf:
            check_limit(len(pdf), MAX_PDF_PAGES, "pages")
            pages, characters = PdfPages(pdf.get_metadata_value("Title"), [], []), 0
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    check_limit(characters, MAX_SOURCE_CHARACTERS, "characters")
                    pages.lines.append([_line(glyphs) for glyphs in _rows(text)])
                    pages.image_shares.append(_image_share(page))
            return pages
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) == raw.FPDF_ERR_PASSWORD:
            raise InputError("the PDF is locked with a password; save a copy without one") from error
        raise InputError("the PDF is damaged") from error


def _image_share(page: pypdfium2.PdfPage) -> float:
    boxes = (image.get_bounds() for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return float(covered / (math.prod(page.get_size()) or 1))


def _glyphs(page: pypdfium2.PdfTextPage) -> Iterator[_Glyph | None]:
    """Each character, and None for white space."""
    box, matrix = raw.FS_RECTF(), raw.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    handle = page.raw
    for index in range(page.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character.isspace():
            yield None
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        size = raw.FPDFText_GetFontSize(handle, index) * math.hypot(matrix.c, matrix.d)
        # Measured along the writing, so that a turned page reads like an upright one.
        if abs(matrix.b) > abs(matrix.a):
            up = math.copysign(1, matrix.b)
            left, right = sorted((up * box.bottom, up * box.top))
            yield _Glyph(character, left, right, -up * x.value, size)
        else:
            yield _Glyph(character, box.left, box.right, y.value, size)


def _rows(page: pypdfium2.PdfTextPage) -> Iterator[list[_Glyph]]:
    """Part lines by height: PDFium's own line ends also fall around raised and lowered characters."""
    row: list[_Glyph] = []
    spaced, baseline, size = False, 0.0, 0.0
    for glyph in _glyphs(page):
        if glyph is None:
            spaced = True
            continue
        if row and abs(glyph.baseline - baseline) > 0.7 * max(size, glyph.size):
            yield row
            row = []
        if not row or glyph.size >= size * 0.95:
            baseline, size = glyph.baseline, glyph.size
        touching = row and abs(glyph.left - row[-1].right) < 0.1 * size and glyph.size != row[-1].size
        row.append(replace(glyph, text=" " + glyph.text) if spaced and row and not touching else glyph)
        spaced = False
    if row:
        yield row


def _line(glyphs: list[_Glyph]) -> Line:
    usual = sorted(glyphs, key=lambda glyph: glyph.size)[len(glyphs) // 2]
    columns, gaps = [[glyphs[0].text]], []
    for before, glyph in pairwise(glyphs):
        if glyph.left - before.right > 0.8 * usual.size:
            gaps.append((before.right, glyph.left))
            columns.append([])
        elif glyph.size < 0.9 * before.size and glyph.baseline > before.baseline + 0.2 * before.size:
            columns[-1].append("^" if glyph.text in "0123456789-−" and before.text[-1].isalnum() else "")
        columns[-1].append(glyph.text)
    first_word = [glyphs[0], *takewhile(lambda glyph: " " not in glyph.text and glyph.text < "\u2e80", glyphs[1:])]
    texts = tuple(_readable("".join(column)) for column in columns)
    left = glyphs[0].left
    return Line(texts, tuple(gaps), left, glyphs[-1].right, usual.baseline, usual.size, first_word[-1].right - left)


def _readable(text: str) -> str:
    """PDFium gives characters beyond 16 bits as surrogate pairs."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_LIGATURES).strip()
