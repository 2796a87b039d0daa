"""Nesting a document's flat blocks back into lists and tables, as HTML needs them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from longcheck.records import Block
from longcheck.report.highlights import Piece

# The page's own headings are h1 and h2.
_HEADING_TAGS = ("h3", "h4", "h5", "h6")
_TAGS = {"paragraph": "p", "code": "pre", "quote": "blockquote"}
_DEEPEST_LIST = 8
_WIDEST_GAP = 100


@dataclass(slots=True)
class Node:
    tag: str
    pieces: Sequence[Piece] = ()
    children: list["Node"] = field(default_factory=list)
    number: int | None = None


def outline(text: str, blocks: Sequence[Block], pieces: Sequence[Sequence[Piece]]) -> list[Node]:
    ranks = sorted({block.level for block in blocks if block.kind == "heading"})
    heading_tags = dict(zip(ranks, _HEADING_TAGS, strict=False))
    nodes: list[Node] = []
    last_row = last_end = 0
    for block, content in zip(blocks, pieces, strict=True):
        if block.kind == "item":
            _add_item(nodes, block, content, marks=text[last_end : block.span[0]])
        elif block.kind == "cell":
            row, column = block.cell or (0, 0)
            if not nodes or nodes[-1].tag != "table" or (row, column) == (0, 0) or row < last_row:
                nodes.append(Node("table"))
            _add_cell(nodes[-1], Node("td" if row else "th", content), column, new_row=row != last_row)
            last_row = row
        elif block.text.strip():
            nodes.append(Node(_TAGS.get(block.kind) or heading_tags.get(block.level, "h6"), content))
        last_end = block.span[1]
    return nodes


def _add_item(siblings: list[Node], block: Block, content: Sequence[Piece], *, marks: str) -> None:
    for _ in range(min(block.level, _DEEPEST_LIST) - 1):
        if siblings and siblings[-1].tag in ("ul", "ol"):
            siblings = siblings[-1].children[-1].children
    tag = "ul" if block.number is None else "ol"
    # Indented, with no number or bullet before it, it is a further paragraph of the item above.
    if siblings and siblings[-1].tag in ("ul", "ol") and marks.isspace() and marks.endswith((" ", "\t")):
        siblings[-1].children[-1].children.append(Node("p", content))
        return
    if not siblings or siblings[-1].tag != tag:
        siblings.append(Node(tag))
    siblings[-1].children.append(Node("li", content, number=block.number))


def _add_cell(table: Node, cell: Node, column: int, *, new_row: bool) -> None:
    if new_row or not table.children:
        table.children.append(Node("tr"))
    cells = table.children[-1].children
    cells += [Node("td") for _ in range(min(column - len(cells), _WIDEST_GAP))]
    cells.append(cell)
