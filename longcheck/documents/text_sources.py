"""A source that is text, to paragraphs by its format."""

import json
import re

from longcheck.documents.delimited import csv_rows
from longcheck.documents.fields import field_paragraphs
from longcheck.documents.formats import Format, suffix_of
from longcheck.documents.grids import ambiguous_number, grid_paragraphs
from longcheck.documents.json_values import json_value
from longcheck.documents.limits import MAX_DOCUMENT_CHARACTERS, MAX_SOURCE_CHARACTERS, check_limit
from longcheck.documents.paragraphs import block_paragraphs
from longcheck.documents.plain import plain_paragraphs
from longcheck.documents.yaml_values import looks_like_yaml, yaml_value
from longcheck.errors import InputError
from longcheck.records import Document, Paragraph, ParsedPage

# Imports, comments, and the tags of components, whose names have a capital.
_JSX = re.compile(
    r"^(?:import|export) .*(?:\n[ \t}].*)*|\{/\*(?s:.){0,5000}?\*/\}|</?[A-Z][\w.]*(?:\s[^<>]{0,2000})?/?>",
    re.MULTILINE,
)


def text_page(text: str, kind: Format, url: str) -> ParsedPage:
    check_limit(len(text), MAX_SOURCE_CHARACTERS, "characters")
    text = text.lstrip("\ufeff")
    if kind in ("markdown", "mdx", "rst") and len(text) <= MAX_DOCUMENT_CHARACTERS:
        document = _document(text, kind)
        return ParsedPage(url=url, title=document.title, paragraphs=block_paragraphs(document.blocks, url))
    if kind == "csv":
        rows, delimiter = csv_rows(text)
        number = ambiguous_number(rows) if delimiter == ";" else None
        guesses = (f"whether it has decimal commas: {number} was read in English notation",) if number else ()
        return ParsedPage(url=url, paragraphs=tuple(grid_paragraphs(rows)), unread=guesses)
    paragraphs = _paragraphs(text, kind, url)
    title = paragraphs[0].heading if paragraphs and kind not in ("json", "yaml", "code") else ""
    return ParsedPage(url=url, title=title, paragraphs=tuple(paragraphs))


def _document(text: str, kind: Format) -> Document:
    if kind == "rst":
        from longcheck.documents.rst import rst_document

        return rst_document(text)
    from longcheck.documents.markdown import parse_markdown

    return parse_markdown(_JSX.sub("", text) if kind == "mdx" else text)


def _paragraphs(text: str, kind: Format, url: str) -> list[Paragraph]:
    if kind == "code":
        from longcheck.documents.code import code_paragraphs

        return list(code_paragraphs(text, suffix_of(url)))
    if kind == "yaml":
        return field_paragraphs(text, yaml_value(text))
    if (value := json_value(text)) and (fields := field_paragraphs(text, value)):
        return fields
    if kind == "json" and text.strip():
        return plain_paragraphs(_without_records(text), url)
    try:
        fields = field_paragraphs(text, yaml_value(text)) if looks_like_yaml(text) else []
    except InputError:
        fields = []
    return fields or plain_paragraphs(text, url)


def _without_records(text: str) -> str:
    """JSON that is a list of plain values, a line for each."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        line = f", on line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"it is not valid JSON{line}") from error
    return "\n\n".join(map(str, value if isinstance(value, list) else filter(None, [value])))
