"""A document as the sections that a model splits, each with what it needs to be understood."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from longcheck.claims.prose import Prose, prose_of, sentences_of
from longcheck.models.chat.protocol import estimate_tokens
from longcheck.records import Block

MOST_SENTENCES = 12
BEFORE_CHARACTERS = 400
LABEL_CHARACTERS = 150


@dataclass(frozen=True, slots=True)
class Sentence:
    prose: Prose
    label: str = ""
    """What the layout says of it: a cell's row and column, or the line that opens an item's list."""

    @property
    def shown(self) -> str:
        return f"({self.label}) {self.prose.text}" if self.label else self.prose.text


@dataclass(frozen=True, slots=True)
class Section:
    sentences: tuple[Sentence, ...]
    headings: tuple[str, ...]
    before: str


def sections_of(blocks: Sequence[Block], most_tokens: int) -> Iterator[Section]:
    """A section ends at a heading, or where it would grow too long. Headings, code and table headers are in none."""
    pending: list[Sentence] = []
    above: tuple[str, ...] = ()
    before = ""
    for headings, sentence in _sentences(blocks):
        size = sum(estimate_tokens(each.shown) for each in (*pending, sentence))
        if pending and (headings != above or size > most_tokens or len(pending) == MOST_SENTENCES):
            yield Section(tuple(pending), above, before)
            before = " ".join([before, *(each.shown for each in pending)])[-BEFORE_CHARACTERS:].strip()
            pending = []
        above = headings
        pending.append(sentence)
    if pending:
        yield Section(tuple(pending), above, before)


def _sentences(blocks: Sequence[Block]) -> Iterator[tuple[tuple[str, ...], Sentence]]:
    headings: dict[int, str] = {}
    columns: dict[int, str] = {}
    row_name = lead_in = ""
    for block in blocks:
        sentences, label = sentences_of(block), ""
        if block.kind == "heading":
            headings = {rank: text for rank, text in headings.items() if rank < block.level}
            headings[block.level], lead_in = _short(block), ""
            continue
        if block.cell:
            row, column = block.cell
            if row == 0:
                columns[column] = _short(block)
                continue
            if column == 0:
                row_name = f"{columns.get(0, '')} {_short(block)}".strip()
                continue
            label = f"row: {row_name}; column: {columns.get(column, '')}"
        elif block.kind == "item":
            label = lead_in
        elif sentences:
            last = sentences[-1].text
            lead_in = last[-LABEL_CHARACTERS:] if last.endswith((":", "：")) else ""
        for prose in sentences:
            yield tuple(headings.values()), Sentence(prose, label)


def _short(block: Block) -> str:
    return prose_of(block).text[:LABEL_CHARACTERS]
