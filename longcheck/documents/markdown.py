"""Markdown, or plain text, to blocks with exact offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from longcheck.documents.citations import MARKER, resolve_citations
from longcheck.documents.decoding import well_formed
from longcheck.documents.delimited import pasted_table
from longcheck.documents.inline import read_inline
from longcheck.documents.layout import CONTAINER_TAGS, title_of
from longcheck.documents.limits import MAX_CONTAINERS, MAX_DOCUMENT_CHARACTERS, check_limit
from longcheck.documents.wrapping import hard_wraps, looks_like_code
from longcheck.records import Block, Container, Document, Ornament, Run, Span

_MAX_DEPTH = 60
_SPACES = re.compile(r"[\t\x00\x0b\x0c\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_LINE_END = re.compile(r"\r\n|\r|\n")
_BULLET = re.compile(r"(?<![^\r\n])([ \t]*)[•◦▪▫‣●○■·–](?=[ \t])")
# Prose that Markdown would take for markup, and so lose. The last character of each match is hidden from the parser.
_FALSE_MARKUP = re.compile(
    r"(?<![^\r\n])[ >]*(?:\d{4,9}[.)]|\d{1,3}\.(?= *(?![^\r\n])))"  # a year or a bare number is no list item
    r"|(?<![^\r\n]) *\[[^\[\]\r\n]{1,200}\]:(?![ \t]*<?(?:https?://|[./#]|[\w/-]+\.\w))"  # a note is no link definition
    r"|(?<![^\r\n])>(?=\d)"  # >50% is no quotation
    r"|[\d)]\*(?=[\d(])"  # 2*3*4 holds no emphasis
)
_TASK_BOX = re.compile(r"\[([ xX])\] +(?=\S)")
_OUTER_FENCE = re.compile(r"\s*`{3,}(markdown|md|text|plaintext|) *[\r\n]")
_SENTENCE_END = re.compile(r"\w\.(?:\s|\[)|。")
_FRONT_MATTER = re.compile(r"\ufeff?---\r?\n(?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ #]|- ).*\n){0,100}---(?![^\r\n])")


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read what is nested absurdly deep as a paragraph: at its own limit markdown-it drops the rest of the text."""
    return state.level >= _MAX_DEPTH and rules_block.paragraph(state, start, end, silent)


# Indented text is far more often prose than code, and an HTML block would hide the prose inside it.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 2 * _MAX_DEPTH})
_PARSER.enable("table").disable(["code", "html_block", "inline", "text_join"])
_PARSER.block.ruler.before("table", "too_deep", _too_deep)


def parse_markdown(text: str) -> Document:
    """Find the blocks of `text`, which the document holds unchanged."""
    check_limit(len(text), MAX_DOCUMENT_CHARACTERS, "characters")
    text = well_formed(text)
    reader = _BlockReader(text)
    blocks = list(reader.blocks())
    definitions = {label: found["href"] for label, found in reader.env.get("references", {}).items()}
    return Document(
        text=text,
        blocks=resolve_citations(blocks, definitions),
        ornaments=tuple(reader.ornaments),
        title=title_of(blocks),
    )


class _BlockReader:
    def __init__(self, text: str) -> None:
        self.env: dict[str, Any] = {}
        # Both copies are as long as the text, so that offsets hold in all three.
        self._text = _SPACES.sub(" ", text)
        masked = _SPACES.sub(lambda space: "\t" if space[0] == "\t" else " ", text)
        masked = _BULLET.sub(r"\1-", _unfenced(re.sub(r"^\ufeff", " ", masked)))
        self._masked = _FALSE_MARKUP.sub(lambda found: found[0][:-1] + "¤", masked)
        self._front = front.end() if (front := _FRONT_MATTER.match(text)) else 0
        breaks = [found.span() for found in _LINE_END.finditer(text)]
        starts, ends = [0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(text)]
        self._lines = list(zip(starts, ends, strict=True))
        self._numbers: list[int | None] = []
        self._within: list[Container] = []
        self.ornaments: list[Ornament] = []

    def blocks(self) -> Iterator[Block]:
        if self._front:
            yield self._code([line for line in self._lines if line[1] <= self._front])
        head = re.sub(r"[^\r\n]", " ", self._masked[: self._front])
        tokens = _PARSER.parse(head + self._masked[self._front :], self.env)
        row = 0
        for index, token in enumerate(tokens):
            self._nest(token, index)
            if token.type == "paragraph_open":
                places = self._places(tokens[index + 1])
                yield from self._paragraphs_and_tables(self._past_task_box(places, tokens[index - 1]))
            elif token.type == "hr" and token.map:
                self.ornaments.append(Ornament(kind="rule", at=self._lines[token.map[0]][0], within=self._containers))
            elif token.type == "heading_open":
                yield from self._block(self._places(tokens[index + 1]), kind="heading", level=int(token.tag[1]))
            elif token.type == "fence" and token.map and token.content.strip():
                first = token.map[0] + 1
                yield self._code(self._lines[first : first + len(token.content.removesuffix("\n").split("\n"))])
            elif token.type == "tr_open" and token.map:
                row = 0 if tokens[index - 1].type == "thead_open" else row + 1
                yield from self._cells(self._lines[token.map[0]], row)

    def _nest(self, token: Token, index: int) -> None:
        kind = CONTAINER_TAGS.get(token.tag)
        if kind and token.nesting > 0:
            self._within.append(Container(kind=kind, id=index, number=int(token.info) if token.info else None))
            self._numbers += [self._within[-1].number] * (kind == "item")
        elif kind:
            self._within.pop()
            del self._numbers[len(self._numbers) - (kind == "item") :]

    @property
    def _containers(self) -> tuple[Container, ...]:
        return tuple(self._within[:MAX_CONTAINERS])

    def _past_task_box(self, places: list[Span], before: Token) -> list[Span]:
        box = _TASK_BOX.match(self._text, *places[0]) if places and before.type == "list_item_open" else None
        if not box:
            return places
        self.ornaments.append(Ornament(kind="done" if box[1].strip() else "task", at=box.end()))
        return [(box.end(), places[0][1]), *places[1:]]

    def _places(self, inline: Token) -> list[Span]:
        """Where each line of a block's content stands: after whatever marks open that line."""
        places = []
        for number, content in enumerate(inline.content.split("\n"), inline.map[0] if inline.map else 0):
            if content := content.strip():
                start = self._masked.rindex(content, *self._lines[number])
                places.append((start, start + len(content)))
        return places

    def _paragraphs_and_tables(self, places: list[Span]) -> Iterator[Block]:
        """Markdown takes a table that was pasted from a spreadsheet for a paragraph."""
        if self._within:
            yield from self._paragraphs(places)
            return
        whole = [self._lines[bisect_right(self._lines, start, key=itemgetter(0)) - 1] for start, _ in places]
        lines = [self._masked[start:end] for start, end in whole]
        first = at = 0
        while at < len(lines):
            if rows := pasted_table(lines, at):
                yield from self._paragraphs(places[first:at])
                for row, (cells, (offset, _)) in enumerate(zip(rows, whole[at : at + len(rows)], strict=True)):
                    for column, (start, end) in enumerate(cells):
                        yield self._cell((offset + start, offset + end), row, column)
                first = at + len(rows)
            at += len(rows) or 1
        yield from self._paragraphs(places[first:])

    def _paragraphs(self, places: list[Span]) -> Iterator[Block]:
        if not places:
            return
        lines = [self._text[self._line_start(start) : end] for start, end in places]
        contents = [self._text[start:end] for start, end in places]
        indented = not self._numbers and all(line.startswith("    ") for line in lines)
        if indented and looks_like_code(contents):
            yield self._code(places)
            return
        # The marks before a line count towards its width, but are not its words.
        wraps = hard_wraps([content.rjust(len(line)) for line, content in zip(lines, contents, strict=True)])
        first = 0
        for last, runs_on in enumerate([*wraps, False], 1):
            if not runs_on or _opens_entry(contents[first], contents[last]):
                yield from self._block(places[first:last], **self._role())
                first = last

    def _line_start(self, position: int) -> int:
        head = self._text[max(position - 200, 0) : position]
        return position - len(head) + max(head.rfind("\n"), head.rfind("\r")) + 1

    def _role(self) -> dict[str, Any]:
        if not self._numbers:
            return {"kind": "quote" if self._within else "paragraph"}
        number, self._numbers[-1] = self._numbers[-1], None  # only an item's first block bears its number
        return {"kind": "item", "level": len(self._numbers), "number": number}

    def _block(self, places: Sequence[Span], **role: Any) -> Iterator[Block]:
        runs, ornaments = read_inline(self._text, self._masked, places, self.env) if places else ([], [])
        self.ornaments += (
            ornaments if runs else [each.model_copy(update={"within": self._containers}) for each in ornaments]
        )
        if runs:
            yield Block(span=(places[0][0], places[-1][1]), runs=tuple(runs), within=self._containers, **role)

    def _code(self, lines: Sequence[Span]) -> Block:
        start, end = lines[0][0], lines[-1][1]
        run = Run(span=(start, end), text=self._text[start:end], styles=("code",))
        return Block(kind="code", span=run.span, runs=(run,), within=self._containers)

    def _cells(self, line: Span, row: int) -> Iterator[Block]:
        """Split the row here: markdown-it gives cells no place, and drops those beyond the header's."""
        marks = re.compile(r"[\s>]*(?:(?:[-+*]|\d+[.)])\s+(?=\|))?\|?").match(self._masked, *line)
        cells = re.compile(r"((?:\\\||[^|])*+)(?:\||$)").finditer(self._masked, marks.end() if marks else 0, line[1])
        for column, cell in enumerate(cells):
            content = cell[1].strip()
            if content or cell[0].endswith("|"):
                start = cell.start() + cell[1].index(content)
                yield self._cell((start, start + len(content)), row, column)

    def _cell(self, span: Span, row: int, column: int) -> Block:
        runs, ornaments = read_inline(self._text, self._masked, [span], self.env)
        self.ornaments += ornaments
        return Block(kind="cell", span=span, runs=tuple(runs), cell=(row, column), within=self._containers)


def _unfenced(text: str) -> str:
    """Blank the fence that a chat model puts around a whole answer, which is no code for that."""
    opening, closing = _OUTER_FENCE.match(text), len(text.rstrip().rstrip("`"))
    if not opening or closing < opening.end() or not text.startswith("```", closing):
        return text
    inside = text[opening.end() : closing]
    is_prose = "```" not in inside and _SENTENCE_END.search(inside) and not looks_like_code(inside.splitlines())
    if not (opening[1] or is_prose):
        return text
    return re.sub(r"\S", " ", opening[0]) + inside + text[closing:].replace("`", " ")


def _opens_entry(first: str, line: str) -> bool:
    """Whether a line starts an entry of a source list, and is not a marker that a wrap left at the line's start."""
    marker = MARKER.match(line)
    return bool(marker and (line.startswith(":", marker.end()) or "://" in line or MARKER.match(first)))
