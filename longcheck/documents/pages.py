"""Sources of every kind to pages of paragraphs."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from longcheck.documents.decoding import decode
from longcheck.documents.links import is_web_url
from longcheck.documents.plain import plain_paragraphs
from longcheck.records import Page, ParsedPage

SOURCE_SUFFIXES = (".txt", ".md", ".markdown", ".html", ".htm", ".pdf", ".docx", ".jsonl", ".jsonl.gz")


def parse_page(page: Page, *, own: bool) -> ParsedPage:
    paragraphs = tuple(plain_paragraphs(page.text, page.url))
    return ParsedPage(url=page.url, title=page.title, date=page.date, paragraphs=paragraphs, own=own)


def page_from_bytes(data: bytes, *, url: str, media_type: str = "", own: bool = False) -> ParsedPage:
    return parse_page(Page(text=decode(data), url=url), own=own)


def read_pages(path: Path) -> Iterator[ParsedPage]:
    if not path.name.endswith((".jsonl", ".jsonl.gz")):
        yield page_from_bytes(path.read_bytes(), url=path.resolve().as_uri(), own=True)
        return
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        for line in lines:
            page = Page.model_validate_json(line)
            yield parse_page(page, own=not is_web_url(page.url))
