"""The text under check, and the claims found in it."""

from typing import Literal

from pydantic import Field

from longcheck.records.base import Record, Span

Style = Literal["strong", "emphasis", "code", "citation"]


class Run(Record):
    """A stretch of a block in one style. Markup lies between runs."""

    span: Span
    text: str
    """As a reader sees it. As long as its span, except for a run that is one entity, escape or line break."""
    styles: tuple[Style, ...] = ()
    url: str | None = None
    """Where a link or a citation marker points."""


class Container(Record):
    """A quotation, a list or a list's item, which blocks stand in."""

    kind: Literal["quote", "list", "item"]
    id: int
    number: int | None = None
    """An item's number in an ordered list."""


class Ornament(Record):
    """What a reader sees, but what is neither claim nor evidence."""

    kind: Literal["struck", "image", "task", "done", "rule", "break"]
    at: int = 0
    """Its offset in the text."""
    text: str = ""
    within: tuple[Container, ...] | None = None
    """Null inside a block. Otherwise it stands alone, in these."""


class Block(Record):
    kind: Literal["heading", "paragraph", "item", "cell", "code", "quote"]
    span: Span
    runs: tuple[Run, ...]
    level: int = 0
    """A heading's rank or a list item's depth, from 1."""
    number: int | None = None
    """An item's number in an ordered list."""
    cell: tuple[int, int] | None = None
    """A cell's row and column. Row 0 is the header, and (0, 0) opens a table."""
    within: tuple[Container, ...] = ()
    """The outermost first. Only Markdown, HTML and DOCX tell."""

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


class Document(Record):
    text: str
    """What all spans refer to."""
    blocks: tuple[Block, ...]
    ornaments: tuple[Ornament, ...] = ()
    title: str = ""
    warnings: tuple[str, ...] = ()
    """What of the file could not be read."""


class Citation(Record):
    """A source that the text itself names for a claim."""

    marker: str
    url: str | None = None
    outcome: Literal["backs", "contradicts", "silent", "unopened"] | None = None
    """What the cited page says of the claim; null when it was not audited."""
    passage: str | None = None
    """The cited page's own words, when it backs or contradicts the claim."""
    problem: str | None = None
    """Why the page could not be opened."""


class Claim(Record):
    text: str
    spans: tuple[Span, ...] = ()
    """The words that carry the claim, wherever the text makes it."""
    repeats: tuple[int, ...] = ()
    """Where the text makes it again: the offset at which each later place begins."""
    citations: tuple[Citation, ...] = ()


class Skipped(Record):
    spans: tuple[Span, ...]
    reason: str


class Extraction(Record):
    text: str
    claims: tuple[Claim, ...]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    sentences: dict[str, str] = Field(default_factory=dict, exclude=True)
    """By a claim's text, the sentence that it was split from. Never stored, so an edited claim cannot lean on it."""
