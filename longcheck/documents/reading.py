"""A file or a download to the document under check."""

from pathlib import Path

from longcheck.documents.citations import with_citations
from longcheck.documents.decoding import decode
from longcheck.documents.formats import file_bytes, format_of, reading
from longcheck.documents.layout import excerpt
from longcheck.documents.limits import MAX_DOCUMENT_CHARACTERS, check_limit
from longcheck.documents.links import outside_link
from longcheck.documents.markdown import parse_markdown
from longcheck.errors import InputError
from longcheck.records import Block, Document
from longcheck.text.urls import is_web_url


def read_document(path: Path) -> Document:
    return document_from_bytes(file_bytes(path), name=str(path))


def document_from_bytes(data: bytes, *, name: str = "", media_type: str = "") -> Document:
    """`name` is the file's path or URL. Raises InputError, naming it, if it cannot be read."""
    with reading(name or "the input"):
        match format_of(data, name, media_type):
            case "pdf":
                from longcheck.documents.pdf import pdf_document

                document = pdf_document(data)
            case "docx":
                from longcheck.documents.docx import docx_document

                document = docx_document(data)
            case "html":
                document = _html(data, name, media_type)
            case "pptx":
                from longcheck.documents.pptx import pptx_document

                document = pptx_document(data)
            case "xlsx":
                raise InputError("a workbook can only be a source; to check a table, save it as CSV")
            case _:
                return parse_markdown(decode(data))
        check_limit(len(document.text), MAX_DOCUMENT_CHARACTERS, "characters")
        return document.model_copy(update={"blocks": with_citations(document.blocks)})


def _html(data: bytes, name: str, media_type: str) -> Document:
    """A file is read whole but for its menus, and of a web page the main text. A warning says how much was left."""
    from longcheck.documents.html import decode_html, html_document, menu_words, parse_html

    tree = parse_html(decode_html(data, media_type))
    whole = document = html_document(tree, name, ornaments=True)
    warning = "{:,} words in the file's navigation menus were not checked."
    if is_web_url(name):
        from longcheck.documents.article import find_article, main_blocks

        blocks = main_blocks(whole.blocks, find_article(tree, name))
        document = excerpt(whole, [_absolute(block, name) for block in blocks])
        warning = "{:,} words around the page's main text were not checked. To check more, save it and give the file."
    left = menu_words(tree) + len(whole.text.split()) - len(document.text.split())
    return document.model_copy(update={"warnings": (warning.format(left),)}) if left > 0 else document


def _absolute(block: Block, url: str) -> Block:
    runs = (run.model_copy(update={"url": outside_link(url, run.url)}) if run.url else run for run in block.runs)
    return block.model_copy(update={"runs": tuple(runs)})
