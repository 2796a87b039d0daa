"""PowerPoint files to blocks: the titles, text and tables that the slides show."""

from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from longcheck.documents.layout import UnplacedBlock, UnplacedRun, lay_out
from longcheck.documents.limits import MAX_DOCX_XML_BYTES
from longcheck.documents.office import opening, xml_parts, zipped
from longcheck.records import Document

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)
_SHOWN = "./a:br | ./*[not(a:rPr/@strike) or a:rPr/@strike='noStrike']/a:t"


def pptx_document(data: bytes) -> Document:
    drafts: list[UnplacedBlock] = []
    with_pictures = []
    with opening("a PowerPoint"):
        for number, slide in enumerate(Presentation(zipped(xml_parts(data, MAX_DOCX_XML_BYTES))).slides, 1):
            if slide.element.get("show") in ("0", "false"):
                continue
            shapes, title = list(_visible(slide.shapes)), slide.shapes.title
            heading = " ".join(map(_text, title.text_frame.paragraphs)) if title in shapes and title else ""
            body = [block for shape in shapes if shape != title for block in _blocks(shape)]
            if heading.strip() or body:
                drafts += [UnplacedBlock("heading", [UnplacedRun(heading.strip() or f"Slide {number}")], 2), *body]
            if slide.element.xpath(".//p:graphicFrame[not(.//a:tbl)]") or (
                not body and slide.element.xpath(".//p:pic")
            ):
                with_pictures.append(str(number))
    warning = f"The charts, diagrams or pictures on these slides were not read: {', '.join(with_pictures[:20])}."
    return lay_out(drafts).model_copy(update={"warnings": (warning,) if with_pictures else ()})


def _visible(shapes: Iterable[Any]) -> Iterator[Any]:
    for shape in shapes:
        is_furniture = shape.is_placeholder and shape.placeholder_format.type in _FURNITURE
        if not is_furniture and not shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            yield from _visible(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _blocks(shape: Any) -> Iterator[UnplacedBlock]:
    if shape.has_text_frame:
        texts = filter(str.strip, map(_text, shape.text_frame.paragraphs))
        yield from (UnplacedBlock("paragraph", [UnplacedRun(text)]) for text in texts)
    elif getattr(shape, "has_table", False):
        for row, cells in enumerate(shape.table.rows):
            for column, cell in enumerate(cells.cells):
                text = " ".join(map(_text, cell.text_frame.paragraphs))
                yield UnplacedBlock("cell", [UnplacedRun(text)], cell=(row, column))


def _text(paragraph: Any) -> str:
    """The library's own `text` keeps what is struck out."""
    return "".join(" " if each.tag.endswith("br") else each.text or "" for each in paragraph._p.xpath(_SHOWN))
