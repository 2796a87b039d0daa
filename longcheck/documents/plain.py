"""A page's plain text or light Markdown to paragraphs: fast, and with the words left as they are."""

import re
from collections.abc import Iterator
from itertools import groupby

from longcheck.documents.delimited import pasted_table, unquoted
from longcheck.documents.grids import grid_paragraphs
from longcheck.documents.links import bare_urls, outside_link
from longcheck.documents.paragraphs import without_used_headings
from longcheck.documents.tables import Table
from longcheck.documents.wrapping import hard_wraps, joint
from longcheck.records import Link, Paragraph

_HEADING = re.compile(r"#{1,6}[ \t]+(.{1,200})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_PIPE = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"(?<!!)\[([^\[\]]{1,300})\]\(((?:[^\s()]|\([^\s()]*\)){1,2000})(?: \"[^\"]{0,300}\")?\)")
_STRUCK = re.compile(r"(?<!~)~~(?![\s~])[^~]{1,2000}(?<!\s)~~(?!~)|<(s|del|strike)>[^<]{0,2000}</\1>")


def plain_paragraphs(text: str, url: str) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    heading = ""
    shown = _STRUCK.sub("", text.lstrip("\ufeff"))
    for filled, group in groupby(shown.splitlines(), key=lambda line: bool(line.strip())):
        for kind, lines in _sections(list(group)) if filled else ():
            caption = paragraphs[-1].text if paragraphs and not paragraphs[-1].cells else ""
            if kind == "heading":
                heading = lines[0]
                paragraphs.append(_paragraph(heading, heading, url))
            elif kind == "table":
                paragraphs += _rows(lines, heading, caption, url)
            elif kind == "delimited":
                spans = zip(lines, pasted_table(lines), strict=True)
                rows = [[unquoted(line[start:end]) for start, end in cells] for line, cells in spans]
                paragraphs += grid_paragraphs(rows, heading, caption)
            else:
                paragraphs += (_paragraph(joined, heading, url) for joined in _unwrapped(lines))
    return without_used_headings(paragraphs)


def _sections(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Part lines that no blank line parts into headings, tables and prose."""
    start = at = 0
    while at < len(lines):
        heading = _HEADING.fullmatch(lines[at])
        table = "|" in lines[at] and at + 2 < len(lines) and _TABLE_RULE.fullmatch(lines[at + 1])
        end = at + 1
        if heading or table:
            while table and end < len(lines) and "|" in lines[end]:
                end += 1
            yield "prose", lines[start:at]
            yield ("heading", [heading[1].strip()]) if heading else ("table", lines[at:end])
            start = end
        elif rows := pasted_table(lines, at):
            yield "prose", lines[start:at]
            start = end = at + len(rows)
            yield "delimited", lines[at:end]
        at = end
    yield "prose", lines[start:]


def _unwrapped(lines: list[str]) -> Iterator[str]:
    if len(lines) < 2:
        yield from (line.strip() for line in lines)
        return
    parts = [lines[0].strip()]
    for line, runs_on in zip(lines[1:], hard_wraps(lines), strict=True):
        if runs_on:
            parts += joint(parts[-1], line.strip()), line.strip()
        else:
            yield "".join(parts)
            parts = [line.strip()]
    yield "".join(parts)


def _rows(lines: list[str], heading: str, caption: str, url: str) -> Iterator[Paragraph]:
    headers, _, *rows = (
        [
            _paragraph(cell.strip().replace("\\|", "|"), "", url)
            for cell in _PIPE.split(line.strip().removeprefix("|").removesuffix("|"))
        ]
        for line in lines
    )
    table = Table([header.text for header in headers], heading, caption)
    for row in rows:
        yield from table.row([cell.text for cell in row], [link for cell in row for link in cell.links])


def _paragraph(text: str, heading: str, url: str) -> Paragraph:
    """Only a Markdown link is rewritten: its label stays in the text, and its target goes to the links."""
    if "](" not in text and "://" not in text:
        return Paragraph(text=text, heading=heading)
    links: list[Link] = []
    parts: list[str] = []
    read = length = 0
    for found in _LINK.finditer(text):
        if re.search(r"[/#]|\.\w", found[2]):  # `f[x](y)` is no link
            parts += text[read : found.start()], found[1]
            length += found.start() - read + len(found[1])
            read = found.end()
            if target := outside_link(url, found[2]):
                links.append(Link(url=target, text=found[1], span=(length - len(found[1]), length)))
    text = "".join(parts) + text[read:]
    links += (Link(url=text[start:end], span=(start, end)) for start, end in bare_urls(text, 0, len(text)))
    return Paragraph(text=text, heading=heading, links=tuple(links))
