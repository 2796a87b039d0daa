"""Opening a file, and telling its format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Literal

from longcheck.documents.limits import MAX_FILE_BYTES, check_limit
from longcheck.errors import InputError
from longcheck.text.urls import is_web_url

Format = Literal["text", "markdown", "html", "pdf", "docx", "xlsx", "pptx", "csv", "json", "yaml", "rst", "mdx", "code"]

_CODE = "py js jsx mjs ts tsx go rs java kt scala swift c h cc cpp hpp cs rb php lua sh sql proto tf toml ini cfg"

SUFFIXES: dict[str, Format] = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".pdf": "pdf",
    ".docx": "docx",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".pptx": "pptx",
    ".csv": "csv",
    ".tsv": "csv",
    ".json": "json",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".rst": "rst",
    ".mdx": "mdx",
    **{f".{suffix}": "code" for suffix in _CODE.split()},
}
_MEDIA_TYPES: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/json": "json",
}
_HTML = re.compile(rb"\s*(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.I)
_MAIN_PARTS: dict[Format, bytes] = {"docx": b"word/document", "xlsx": b"xl/workbook", "pptx": b"ppt/presentation"}
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file; save it as a plain .docx, .xlsx or .pptx",
    b"{\\rtf": "it is RTF; save it as .docx or plain text",
}


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Name the file in whatever goes wrong with it."""
    try:
        yield
    except IsADirectoryError as error:
        raise InputError(f"cannot read {name}: it is a folder") from error
    except (InputError, OSError) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error


def file_bytes(path: Path) -> bytes:
    """Read one byte past the limit at most, since a pipe does not tell its size."""
    with reading(path), path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def format_of(data: bytes, name: str, media_type: str) -> Format:
    """Go by the content where it is unmistakable, then by the media type, then by the name."""
    check_limit(len(data), MAX_FILE_BYTES, "bytes")
    for signature, problem in _UNREAD.items():
        if data.startswith(signature):
            raise InputError(problem)
    if data[:1024].lstrip().startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        # An archive's names are not compressed, and its list of them comes last.
        last: dict[Format, int] = {kind: data.rfind(name) for kind, name in _MAIN_PARTS.items()}
        return max(last, key=last.__getitem__)
    if _HTML.match(data[:2048].translate(None, b"\0\xef\xbb\xbf\xfe\xff")):  # less a BOM, and UTF-16's zeros
        return "html"
    return _MEDIA_TYPES.get(media_type.partition(";")[0].strip().lower(), SUFFIXES.get(suffix_of(name), "text"))


def suffix_of(name: str) -> str:
    return PurePosixPath(re.split(r"[?#]", name)[0] if is_web_url(name) else name).suffix.lower()
