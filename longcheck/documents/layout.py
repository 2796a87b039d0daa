"""Writing out a document that has no text of its own to point into: HTML, DOCX or PDF."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, Self

from longcheck.documents.limits import MAX_SOURCE_CHARACTERS, check_limit
from longcheck.documents.wrapping import hard_wraps, joint
from longcheck.records import Block, Container, Document, Ornament, Run, Style

_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")
_SPACE = re.compile(r"\s+")
_OBJECT = "\ufffc"
CONTAINER_TAGS: dict[str, Literal["quote", "list", "item"]] = {
    "blockquote": "quote",
    "ul": "list",
    "ol": "list",
    "li": "item",
}


@dataclass(frozen=True, slots=True)
class UnplacedRun:
    """A run that has no place yet."""

    text: str
    styles: tuple[Style, ...] = ()
    url: str | None = None
    ornament: Ornament | None = None

    @classmethod
    def of(cls, ornament: Ornament) -> Self:
        """It takes the room of one character until it is laid out."""
        return cls(_OBJECT, ornament=ornament)


@dataclass(frozen=True, slots=True)
class UnplacedBlock:
    """A block that has no place yet."""

    kind: Literal["heading", "paragraph", "item", "cell", "code", "quote"]
    pieces: Sequence[UnplacedRun] = ()
    level: int = 0
    number: int | None = None
    cell: tuple[int, int] | None = None
    within: tuple[Container, ...] = ()


def text_of(pieces: Iterable[UnplacedRun]) -> str:
    return "".join(piece.text for piece in pieces)


def unwrapped(lines: Iterable[Sequence[UnplacedRun]]) -> Iterator[list[UnplacedRun]]:
    """Join the lines that run on. A blank line, or a break that was meant, starts a new paragraph."""
    for filled, group in groupby(lines, key=lambda line: bool(text_of(line).strip())):
        if filled:
            stanza = list(group)
            texts = [text_of(line).strip() for line in stanza]
            joined = tidied(stanza[0])
            for at, runs_on in enumerate(hard_wraps(texts), 1):
                if runs_on:
                    joined += UnplacedRun(joint(texts[at - 1], texts[at])), *tidied(stanza[at])
                else:
                    yield joined
                    joined = tidied(stanza[at])
            yield joined


def lay_out(drafts: Iterable[UnplacedBlock], title: str = "") -> Document:
    parts: list[str] = []
    blocks: list[Block] = []
    ornaments: list[Ornament] = []
    length = 0
    for draft in drafts:
        pieces = draft.pieces if draft.kind == "code" else tidied(each for each in draft.pieces if not each.ornament)
        if not draft.cell and not text_of(pieces).strip():
            place = {"at": length, "within": draft.within}
            ornaments += [each.ornament.model_copy(update=place) for each in draft.pieces if each.ornament]
            continue
        parts.append(_gap(blocks[-1], draft) if blocks else "")
        start = length = length + len(parts[-1])
        ornaments += _placed_ornaments(draft.pieces, text_of(pieces), start)
        runs = []
        for piece in pieces:
            runs.append(
                Run(span=(length, length + len(piece.text)), text=piece.text, styles=piece.styles, url=piece.url)
            )
            parts.append(piece.text)
            length += len(piece.text)
        check_limit(length, MAX_SOURCE_CHARACTERS, "characters")
        role = {"kind": draft.kind, "level": draft.level, "number": draft.number, "cell": draft.cell}
        blocks.append(Block.model_validate({"span": (start, length), "runs": runs, "within": draft.within, **role}))
    title = " ".join(title.split()) or title_of(blocks)
    return Document(text="".join(parts), blocks=tuple(blocks), ornaments=tuple(ornaments), title=title)


def _placed_ornaments(pieces: Sequence[UnplacedRun], text: str, start: int) -> Iterator[Ornament]:
    """`text` is the pieces' own with tidier white space, so places are counted in its other characters."""
    if not any(piece.ornament for piece in pieces):
        return
    places = [found.start() for found in re.finditer(r"\S", text)] + [len(text)]
    seen = 0
    for piece in pieces:
        if piece.ornament:
            yield piece.ornament.model_copy(update={"at": start + places[seen]})
        else:
            seen += len(_SPACE.sub("", _INVISIBLE.sub("", piece.text)))


def title_of(blocks: Sequence[Block]) -> str:
    """An opening heading is the title only if it outranks all others: else it is the first section's."""
    first = next((block for block in blocks[:2] if block.kind == "heading"), None)
    rivals = (block for block in blocks if block.kind == "heading" and block is not first)
    return first.text if first and all(rival.level > first.level for rival in rivals) else ""


def _gap(before: Block, draft: UnplacedBlock) -> str:
    if draft.cell and draft.cell[1]:
        return " | "
    return "\n" if (draft.cell and draft.cell[0]) or before.kind == draft.kind == "item" else "\n\n"


def tidied(pieces: Iterable[UnplacedRun]) -> list[UnplacedRun]:
    """Merge like neighbours, and collapse white space as a browser does."""
    tidy: list[UnplacedRun] = []
    for (styles, url, ornament), group in groupby(pieces, key=lambda piece: (piece.styles, piece.url, piece.ornament)):
        text = _SPACE.sub(" ", _INVISIBLE.sub("", text_of(group)))
        if text := text if tidy and not tidy[-1].text.endswith(" ") else text.lstrip():
            tidy.append(UnplacedRun(text, styles, url, ornament))
    if tidy and (last := tidy.pop()).text.strip():
        tidy.append(replace(last, text=last.text.rstrip()))
    return tidy


def excerpt(document: Document, blocks: Iterable[Block]) -> Document:
    """A document of only these blocks."""
    drafts = (
        UnplacedBlock(
            block.kind,
            [UnplacedRun(run.text, run.styles, run.url) for run in block.runs],
            block.level,
            block.number,
            block.cell,
            block.within,
        )
        for block in blocks
    )
    return lay_out(drafts, document.title)
