"""A source's blocks to paragraphs, each with its heading and links."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest

from longcheck.documents.links import outside_link
from longcheck.documents.tables import Table
from longcheck.records import Block, Link, Paragraph

_LONGEST_LABEL = 200
"""Of a heading or title, since many paragraphs repeat it."""


def link_titles(blocks: Sequence[Block]) -> dict[str, str]:
    """What the page calls each address. A footnote's marker says nothing, but its note does."""
    titles: dict[str, str] = {}
    for block in blocks:
        for url, runs in groupby(block.runs, key=lambda run: None if "citation" in run.styles else run.url):
            if url:
                titles.setdefault(url, "".join(run.text for run in runs).strip(' "')[:_LONGEST_LABEL])
    return titles


def block_paragraphs(
    blocks: Sequence[Block], url: str, titles: Mapping[str, str] | None = None
) -> tuple[Paragraph, ...]:
    """With `titles`, footnote markers leave the text, and their links take those titles."""
    return tuple(without_used_headings(list(_paragraphs(blocks, url, titles))))


def without_used_headings(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """A heading stays a paragraph only if there is none under it to carry its words."""
    return [
        paragraph
        for paragraph, following in zip_longest(paragraphs, paragraphs[1:])
        if not (following and paragraph.text == paragraph.heading == following.heading)
    ]


def _paragraphs(blocks: Sequence[Block], url: str, titles: Mapping[str, str] | None) -> Iterator[Paragraph]:
    heading = ""
    caption = ""
    table: Table | None = None
    for row in _rows(blocks):
        block, parts = row[0], [_paragraph(block, heading, url, titles) for block in row]
        if block.kind == "heading":
            heading, caption = parts[0].text[:_LONGEST_LABEL], ""
            yield parts[0].model_copy(update={"heading": heading})
        elif block.cell == (0, 0):
            table, caption = Table([part.text for part in parts], heading, caption), ""
        elif block.cell and table:
            yield from table.row([part.text for part in parts], [link for part in parts for link in part.links])
        elif parts[0].text:
            caption = parts[0].text
            yield parts[0]


def _rows(blocks: Sequence[Block]) -> list[list[Block]]:
    """Each block alone, but the cells of a row together."""
    rows: list[list[Block]] = []
    for block in blocks:
        if block.cell and block.cell[1]:
            rows[-1].append(block)
        else:
            rows.append([block])
    return rows


def _paragraph(block: Block, heading: str, page_url: str, titles: Mapping[str, str] | None) -> Paragraph:
    parts: list[str] = []
    links = []
    length = 0
    for (url, is_marker), runs in groupby(block.runs, key=lambda run: (run.url, "citation" in run.styles)):
        label = "".join(run.text for run in runs)
        if is_marker and titles is not None:
            # The link goes on the character that the marker followed, and so to that sentence.
            end = length - bool(parts and parts[-1].endswith(" "))
            label, span = titles.get(url or "", ""), (max(end - 1, 0), end)
        else:
            label = label.lstrip(" ") if block.kind != "code" and (not parts or parts[-1].endswith(" ")) else label
            span = (length, length + len(label.rstrip()))
            parts += filter(None, [label])
            length += len(label)
        if url and (target := outside_link(page_url, url)):
            links.append(Link(url=target, text=label.strip(), span=span))
    return Paragraph(text="".join(parts).rstrip(), heading=heading, links=tuple(links))
