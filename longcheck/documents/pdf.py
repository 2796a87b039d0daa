"""PDF to blocks: paragraphs, headings, lists and simple tables, told by where the lines stand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median, median_low

from longcheck.documents.grids import is_header
from longcheck.documents.layout import UnplacedBlock, UnplacedRun, lay_out
from longcheck.documents.pdf_lines import WRAP_HYPHEN, Line, read_lines
from longcheck.documents.wrapping import joint
from longcheck.errors import InputError
from longcheck.records import Document

Columns = tuple[str, ...]

_ITEM = re.compile(r"(?:[•◦▪‣●○■\uf0a7\uf0b7]\s*|[-–*]\s+|(\d{1,2})[.)]\s+)(?=\S)")
_FINISHED = re.compile(r"[.!?:。！？][\"'”’)]*(?:\[\d+\])*$")
# What printing programs write where the author gave none.
_NO_TITLE = re.compile(
    r"about:\S*|\w+://\S*|untitled.{0,12}|document ?\d*|Microsoft \w+ - .*|.*\.(?:docx?|html?|pdf|dvi|indd)", re.I
)
_LONGEST_STAMP = 80
_HEADING_SIZE = 1.12
_BROKEN_WORD = re.compile(rf"\b(\w+){WRAP_HYPHEN}(\w*)")


def pdf_document(data: bytes) -> Document:
    pdf = read_lines(data)
    pages = _without_margins(pdf.lines)
    if not any(pages):
        raise InputError("the PDF holds no text; if it is a scan, run it through OCR first")
    scanned = [number for number, page in enumerate(pages, 1) if _is_scan(page, pdf.image_shares[number - 1])]
    lines = [line for page in pages for line in page]
    title = "" if _NO_TITLE.fullmatch(pdf.title.strip()) else pdf.title
    document = lay_out(_drafts(list(_paragraphs(pages)), _body_size(lines), _Hyphens(lines)), title)
    if not scanned:
        return document
    numbers = ", ".join(map(str, scanned[:20])) + ("…" if scanned[20:] else "")
    return document.model_copy(
        update={"warnings": (f"These pages of the PDF are images and were not read: {numbers}.",)}
    )


def _body_size(lines: Sequence[Line]) -> float:
    """Titles end no sentence, so where there are sentences their size is that of the body."""
    lines = [line for line in lines if _FINISHED.search(line.text)] or lines
    return median([line.size for line in lines for _ in range(1 + len(line.text) // 10)] or [0])


def _is_scan(page: list[Line], image_share: float) -> bool:
    """A scanner or a registry may stamp a few words on the image."""
    characters = sum(len(line.text) for line in page)
    return (image_share > 0 and not page) or (image_share > 0.5 and characters < _LONGEST_STAMP)


def _without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers and running heads, which would fall inside the sentences that cross a page."""
    largest = _HEADING_SIZE * _body_size([line for page in pages for line in page])
    edges = [
        {line: _shapes(line, number) for line in _edge_lines(page) if line.size <= largest}
        for number, page in enumerate(pages)
    ]
    counts = Counter(shape for page in edges for shapes in page.values() for shape in shapes)
    return [
        [line for line in page if not any(counts[shape] > 1 for shape in shapes.get(line, ()))]
        for page, shapes in zip(pages, edges, strict=True)
    ]


def _edge_lines(page: list[Line]) -> list[Line]:
    """The top and bottom lines, if they stand apart and end no sentence."""
    ordered = sorted(page, key=lambda line: line.baseline)
    outermost = zip(ordered[:1] + ordered[-1:], ordered[1:2] + ordered[-2:-1], strict=False)
    apart = [line for line, inner in outermost if abs(line.baseline - inner.baseline) > 2 * line.size]
    apart += page if len(page) == 1 else []
    return [line for line in apart if len(line.text) < 200 and not _FINISHED.search(line.text)]


def _shapes(line: Line, page: int) -> set[tuple[int, int | str]]:
    """What a running head has in common with its fellows: its height, and its words or its count of the pages."""
    counts = [int(word) - page for word in re.split(r"[\s/]", line.text) if word.isdecimal() and len(word) < 8]
    # Titles that name 2021, 2022 and 2023 count up as page numbers do.
    shapes: list[int | str] = [line.text, *(count for count in counts if not 1900 <= count + page < 2100)]
    return {(round(line.baseline), shape) for shape in shapes}


def _paragraphs(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """Group the lines that run on, and the rows of each table."""
    steps = [
        (a.baseline - b.baseline) / (a.size or 1) for page in pages for a, b in pairwise(page) if _is_wrapped(a, b)
    ]
    leading = median_low([step for step in steps if step > 0] or [1.3])
    group: list[Line] = []
    for page in pages:
        for at, line in enumerate(page):
            near = page[max(at - 6, 0) : at + 6]
            if group and not _continues(group, line, near, leading):
                yield group
                group = []
            group.append(line)
    yield group


def _is_wrapped(line: Line, following: Line) -> bool:
    return following.text[:1].islower() and not _FINISHED.search(line.text)


def _continues(group: list[Line], line: Line, near: list[Line], leading: float) -> bool:
    last = group[-1]
    if _are_rows(last, line) and (len(group) == 1 or _is_table(group)):
        return True
    if _is_table(group) or abs(line.size - last.size) > 0.1 * last.size or _ITEM.match(line.text):
        return False
    beside = (other.right for other in near if other.left < last.right and other.right > last.left)
    margin, width = max([last.right, *beside]), last.right - last.left
    full = last.right + line.first_word + last.size > margin and width > 12 * last.size
    step = (last.baseline - line.baseline) / (leading * last.size or 1)  # below 0 at a new column or page
    if _FINISHED.search(last.text):
        indented = line.left > last.left + 0.5 * last.size and not _ITEM.match(last.text)
        return full and 0 < step < 1.2 and not indented
    # A raised character or a second font widens a line's spacing, so an unfinished sentence is given more room.
    runs_on = line.text[:1].islower() and width > 0.7 * (margin - last.left)
    return last.text.endswith(WRAP_HYPHEN) or (step < 1.6 and (full or runs_on))


def _are_rows(line: Line, following: Line) -> bool:
    """Whether the same gutters run through both lines."""
    return (
        len(line.gaps) == len(following.gaps) > 0
        and not _ITEM.match(following.text)
        and all(max(a[0], b[0]) < min(a[1], b[1]) for a, b in zip(line.gaps, following.gaps, strict=True))
    )


def _is_table(group: Sequence[Line]) -> bool:
    return len(group) > 1 and _are_rows(group[0], group[1])


class _Hyphens:
    """Mends words broken at a line's end. The rest of the document says whether the hyphen is the word's own."""

    def __init__(self, lines: Sequence[Line]) -> None:
        text = " ".join(line.text for line in lines).lower().replace(WRAP_HYPHEN + " ", WRAP_HYPHEN)
        self._words = set(re.findall(r"[\w-]+", _BROKEN_WORD.sub(" ", text)))
        self._typeset = any(start + end in self._words for start, end in _BROKEN_WORD.findall(text))

    def joined(self, lines: Sequence[Line]) -> str:
        parts = [lines[0].text]
        for before, line in pairwise(lines):
            parts += "" if before.text.endswith(WRAP_HYPHEN) else joint(before.text, line.text), line.text
        return _BROKEN_WORD.sub(self._mended, "".join(parts)).replace(WRAP_HYPHEN, "-")

    def _mended(self, broken: re.Match[str]) -> str:
        start, end = broken.groups()
        own = f"{start}-{end}".lower() in self._words or not end[:1].islower() or not self._typeset
        return f"{start}-{end}" if own and (start + end).lower() not in self._words else start + end


def _header_and_rows(table: Sequence[Line], earlier: tuple[Line, Columns] | None) -> tuple[Columns, list[Columns]]:
    """`earlier` is the last row and the header of the table before, which this one may continue on a new page."""
    first, *rest = rows = [line.columns for line in table]
    over_numbers = any(cell[:1].isdigit() and not top[:1].isdigit() for top, cell in zip(first, rest[0], strict=True))
    goes_on = earlier and _are_rows(earlier[0], table[0]) and table[0].baseline > earlier[0].baseline
    if earlier and goes_on and not (over_numbers and is_header(first)):
        first, rest = earlier[1], rows
    elif not is_header(first) or (len(first) == 2 and first[0].endswith(":")):
        first, rest = ("",) * len(first), rows
    return first, [row for row in rest if row != first]


def _drafts(groups: list[list[Line]], body_size: float, hyphens: _Hyphens) -> Iterator[UnplacedBlock]:
    lead_in: Line | None = None
    last_table: tuple[Line, Columns] | None = None
    for group in groups:
        if _is_table(group):
            header, rows = _header_and_rows(group, last_table)
            last_table = group[-1], header
            for row, columns in enumerate([header, *rows]):
                yield from (
                    UnplacedBlock("cell", [UnplacedRun(text)], cell=(row, column))
                    for column, text in enumerate(columns)
                )
            continue
        text, first = hyphens.joined(group), group[0]
        # Browsers draw bullets as shapes, so an indent after a colon is all that shows their lists.
        listed = lead_in is not None and first.left > lead_in.left + first.size
        if first.size > _HEADING_SIZE * body_size and len(text) < 200 and not text.endswith("."):
            yield UnplacedBlock("heading", [UnplacedRun(text)], level=1 if first.size > 1.6 * body_size else 2)
        elif mark := _ITEM.match(text):
            yield UnplacedBlock(
                "item", [UnplacedRun(text[mark.end() :])], level=1, number=int(mark[1]) if mark[1] else None
            )
        else:
            yield UnplacedBlock("item" if listed else "paragraph", [UnplacedRun(text)], level=int(listed))
        if not listed:
            lead_in = group[-1] if text.endswith((":", "：")) else None
