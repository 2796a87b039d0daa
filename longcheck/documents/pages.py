"""Sources of every kind to pages of paragraphs."""

from collections.abc import Iterator
from pathlib import Path

from longcheck.documents.decoding import decode, well_formed
from longcheck.documents.formats import SUFFIXES, file_bytes, format_of, reading, suffix_of
from longcheck.documents.jsonl import stored_pages
from longcheck.documents.links import outside_link
from longcheck.documents.paragraphs import block_paragraphs, link_titles
from longcheck.documents.plain import plain_paragraphs
from longcheck.documents.text_sources import text_page
from longcheck.errors import InputError
from longcheck.records import Document, Link, Page, ParsedPage
from longcheck.text.urls import is_web_url

_PAGE_LISTS = (".jsonl", ".jsonl.gz")
SOURCE_SUFFIXES = (*SUFFIXES, *_PAGE_LISTS)
_MOST_PAGE_LINKS = 10
_KNOWN_BY_NAME = ("csv", "yaml", "rst", "mdx", "code")


def parse_page(page: Page, *, own: bool) -> ParsedPage:
    """Read a page whose text is plain or light Markdown. Its `links` have no place, so each paragraph gets them."""
    text = well_formed(page.text)
    kind = "text" if is_web_url(page.url) else SUFFIXES.get(suffix_of(page.url), "text")
    try:
        read = text_page(text, kind if kind in _KNOWN_BY_NAME else "text", page.url)
    except InputError:  # a retriever's piece of a file need not be valid alone
        read = text_page(text, "text", page.url)
    paragraphs = read.paragraphs
    # A link that is no address may be the id of another stored page.
    targets = (outside_link(page.url, link) or link for link in page.links[:_MOST_PAGE_LINKS])
    if links := tuple(Link(url=url) for url in targets if url != page.url and not url.lower().startswith("file:")):
        paragraphs = tuple(each.model_copy(update={"links": each.links + links}) for each in paragraphs)
    details = {"title": page.title or read.title, "date": page.date, "paragraphs": paragraphs, "own": own}
    return read.model_copy(update=details)


def page_from_bytes(data: bytes, *, url: str, media_type: str = "", own: bool = False) -> ParsedPage:
    """Raises InputError if it cannot be read."""
    with reading(url):
        return _page(data, url, media_type, own)


def read_pages(path: Path) -> Iterator[ParsedPage]:
    """The pages of one local file. All are the user's own, but for listed pages that have a web address."""
    if path.name.lower().endswith(_PAGE_LISTS):
        with reading(path):
            yield from (parse_page(page, own=not is_web_url(page.url)) for page in stored_pages(path))
        return
    data = file_bytes(path)
    with reading(path):
        page = _page(data, path.resolve().as_uri(), "", own=True)
    yield page if page.title else page.model_copy(update={"title": well_formed(path.stem)})


def _page(data: bytes, url: str, media_type: str, own: bool) -> ParsedPage:
    document: Document
    match kind := format_of(data, url, media_type):
        case "html":
            return _html_page(data, media_type, url, own)
        case "xlsx":
            from longcheck.documents.xlsx import xlsx_paragraphs

            rows, unread = xlsx_paragraphs(data)
            return ParsedPage(url=url, paragraphs=tuple(rows), own=own, unread=unread)
        case "pdf":
            from longcheck.documents.pdf import pdf_document

            document = pdf_document(data)
        case "docx":
            from longcheck.documents.docx import docx_document

            document = docx_document(data)
        case "pptx":
            from longcheck.documents.pptx import pptx_document

            document = pptx_document(data)
        case _:
            return text_page(decode(data, any_encoding=not own), kind, url).model_copy(update={"own": own})
    paragraphs = block_paragraphs(document.blocks, url, link_titles(document.blocks) if kind == "docx" else None)
    return ParsedPage(url=url, title=document.title, paragraphs=paragraphs, own=own, unread=document.warnings)


def _html_page(data: bytes, media_type: str, url: str, own: bool) -> ParsedPage:
    """A local file is read whole; of a page on the web, the main text."""
    from longcheck.documents.article import find_article, main_blocks, page_details
    from longcheck.documents.html import decode_html, html_document, parse_html

    tree = parse_html(decode_html(data, media_type))
    document = html_document(tree, url)
    whole = own and not is_web_url(url)
    article = page_details(tree) if whole else find_article(tree, url)
    blocks = document.blocks if whole else main_blocks(document.blocks, article)
    paragraphs = block_paragraphs(blocks, url, link_titles(document.blocks))
    if 2 * sum(len(paragraph.text) for paragraph in paragraphs) < len(article.text):
        paragraphs = tuple(plain_paragraphs(article.text, url))  # the text was in the page's JSON, not its markup
    title = article.title or document.title
    return ParsedPage(url=url, title=title, date=article.date, paragraphs=paragraphs, own=own)
