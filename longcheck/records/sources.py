"""Where evidence comes from: search results, pages and their passages."""

from dataclasses import dataclass

from longcheck.records.base import Record, Span


class SearchResult(Record):
    url: str
    title: str = ""
    snippet: str = ""


class Page(Record):
    """A source as users give it, in a `.jsonl` file, a row's `contexts` or from Python."""

    text: str
    url: str = ""
    title: str = ""
    date: str | None = None
    links: tuple[str, ...] = ()


class Link(Record):
    url: str
    text: str = ""
    span: Span | None = None
    """Where it stands in its paragraph; None when it belongs to the paragraph as a whole."""


class Paragraph(Record):
    text: str
    heading: str = ""
    """The nearest heading above."""
    links: tuple[Link, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()
    """For a table row: each column's header and this row's value, written out for reading."""
    headers: tuple[str, ...] = ()
    """The same row's headers, for quoting. A JSON record's text has its own."""


class ParsedPage(Record):
    url: str
    title: str = ""
    date: str | None = None
    paragraphs: tuple[Paragraph, ...]
    own: bool = False
    """One of the user's own files or a row's contexts, which are trusted."""
    snippet: bool = False
    """The page could not be had, so this is only the search engine's excerpt."""
    archived: bool = False
    """An article of a Kiwix archive, which is trusted as a reference work."""
    unread: tuple[str, ...] = ()
    """What of it could not be read, or only by a guess."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A verbatim sentence or two of a page, with what is needed to read it rightly."""

    text: str
    url: str
    title: str = ""
    heading: str = ""
    before: str = ""
    after: str = ""
    links: tuple[Link, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()
    headers: tuple[str, ...] = ()
    date: str | None = None
    own: bool = False
    snippet: bool = False
    archived: bool = False
    position: int = 0
    """Its number among its page's passages."""
