"""Nesting a document's flat blocks back into lists, quotations and tables, as HTML needs them."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from longcheck.records import Block, Container, Ornament, Report, Run
from longcheck.report.highlights import Piece

# The page's own headings are h1 and h2.
_HEADING_TAGS = ("h3", "h4", "h5", "h6")
_DEEPEST_LIST = 8
_WIDEST_GAP = 100


@dataclass(slots=True)
class Node:
    tag: str
    pieces: Sequence[Piece] = ()
    children: list["Node"] = field(default_factory=list)
    container: Container | None = None


def outline(report: Report, blocks: Sequence[Block], pieces: Sequence[Sequence[Piece]]) -> list[Node]:
    heading_tags = dict(zip(sorted({b.level for b in blocks if b.kind == "heading"}), _HEADING_TAGS, strict=False))
    alone = [each for each in reversed(report.ornaments) if each.within is not None]
    nodes: list[Node] = []
    last_row = 0
    for block, content, within in zip(blocks, pieces, _containers(report.text, blocks), strict=True):
        while alone and alone[-1].at <= block.span[0]:
            _add_ornament(nodes, alone.pop())
        if block.kind == "cell":
            row, column = block.cell or (0, 0)
            siblings = _inside(nodes, within)
            if not siblings or siblings[-1].tag != "table" or (row, column) == (0, 0) or row < last_row:
                siblings.append(Node("table"))
            _add_cell(siblings[-1], Node("td" if row else "th", content), column, new_row=row != last_row)
            last_row = row
        elif block.kind == "code":
            _inside(nodes, within).append(Node("pre", _dedented(content) if within else content))
        elif block.text.strip():
            tag = heading_tags.get(block.level, "h6") if block.kind == "heading" else "p"
            _inside(nodes, within).append(Node(tag, content))
    for ornament in reversed(alone):
        _add_ornament(nodes, ornament)
    return nodes


def _containers(text: str, blocks: Sequence[Block]) -> Iterator[Sequence[Container]]:
    """A PDF, a slide or a report of release 0.2.0 gives only each block's kind and depth."""
    within: Sequence[Container] = ()
    last_end = 0
    for number, block in enumerate(blocks):
        marks, last_end = text[last_end : block.span[0]], block.span[1]
        if block.within or block.kind not in ("item", "quote"):
            within = block.within
        elif block.kind == "quote":
            within = [Container(kind="quote", id=number)]
        # Indented, with no number or bullet before it, it is a further paragraph of the item above.
        elif not (within and marks.isspace() and marks.endswith((" ", "\t"))):
            outer = within[: 2 * min(block.level, _DEEPEST_LIST) - 2] if within and within[0].kind == "list" else ()
            its_list = Container(kind="list", id=int(block.number is None))
            within = [*outer, its_list, Container(kind="item", id=number, number=block.number)]
        yield within


def _inside(siblings: list[Node], within: Sequence[Container]) -> list[Node]:
    """The children of the innermost container, which is opened if it is new."""
    for container, inner in zip(within, [*within[1:], None], strict=False):
        if not siblings or siblings[-1].container != container:
            listing = "ol" if inner and inner.number is not None else "ul"
            siblings.append(
                Node({"quote": "blockquote", "list": listing, "item": "li"}[container.kind], container=container)
            )
        siblings = siblings[-1].children
    return siblings


def _add_ornament(nodes: list[Node], ornament: Ornament) -> None:
    piece = Piece("", Run(span=(ornament.at, ornament.at), text=""), (), None, (), (ornament,))
    _inside(nodes, ornament.within or ()).append(Node("div", [piece]))


def _dedented(code: Sequence[Piece]) -> Sequence[Piece]:
    """Without the indent and the quotation marks that its lines have in Markdown."""
    if len(code) != 1:
        return code
    lines = code[0].text.split("\n")
    shared = os.path.commonprefix([line for line in lines if line.strip(" \t\r>")])  # noqa: RUF071
    margin = re.match("(?:[ \t]*> )*[ \t]*", shared)
    return [replace(code[0], text="\n".join(line[margin.end() if margin else 0 :] for line in lines))]


def _add_cell(table: Node, cell: Node, column: int, *, new_row: bool) -> None:
    if new_row or not table.children:
        table.children.append(Node("tr"))
    cells = table.children[-1].children
    cells += [Node("td") for _ in range(min(column - len(cells), _WIDEST_GAP))]
    cells.append(cell)
