"""A table row as a paragraph that can be read without its table."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from longcheck.records import Paragraph


def row_paragraph(headers: Sequence[str], row: Sequence[Paragraph], heading: str) -> Iterator[Paragraph]:
    """The text is the row's own values, as a Markdown table writes them; `cells` pairs them with their headers."""
    cells = tuple(
        (header, cell.text) for header, cell in zip(chain(headers, repeat("")), row, strict=False) if cell.text
    )
    links = tuple(link.model_copy(update={"span": None}) for cell in row for link in cell.links)
    text = " | ".join(value for _, value in cells)
    if len(cells) == 2 and not any(headers):
        cells = ((cells[0][1], cells[1][1]),)  # a label and its value, as in an infobox
    if cells:
        yield Paragraph(text=text, heading=heading, links=links, cells=cells)
