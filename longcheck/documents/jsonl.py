"""Files of pages, one JSON object a line, plain or gzipped."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from longcheck.documents.decoding import encoding_of, well_formed
from longcheck.documents.limits import MAX_FILE_BYTES, MAX_GZIP_RATIO, MAX_SOURCE_CHARACTERS
from longcheck.errors import InputError
from longcheck.records import Page

_SAMPLE_BYTES = 1_000_000


def stored_pages(path: Path) -> Iterator[Page]:
    """A page with no `url` is named by its file and line."""
    uri = path.resolve().as_uri()
    try:
        for number, line in _lines(path):
            if line.strip():
                yield _page(line, number, uri)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("its gzip data is damaged or cut short") from error
    except UnicodeError as error:
        raise InputError("it mixes text encodings; save it as UTF-8") from error


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    allowed = MAX_FILE_BYTES + MAX_GZIP_RATIO * path.stat().st_size
    with path.open("rb") as file:
        data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        encoding = encoding_of(data.read(_SAMPLE_BYTES))
        data.seek(0)
        with io.TextIOWrapper(data, encoding=encoding) as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_SOURCE_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_SOURCE_CHARACTERS:
                    raise InputError(f"line {number} is over the limit of {MAX_SOURCE_CHARACTERS:,} characters")
                allowed -= max(len(line), 50)  # a blank line costs time too
                if allowed < 0:
                    raise InputError(f"it unpacks to over {MAX_GZIP_RATIO} times its size; if that is right, unpack it")
                yield number, line


def _page(line: str, number: int, uri: str) -> Page:
    try:
        fields = json.loads(line.lstrip("\ufeff"), parse_int=str)  # a title or an id may be a number
    except (ValueError, RecursionError) as error:
        raise InputError(f"line {number} is not JSON; each line must hold one whole page") from error
    if not isinstance(fields, dict):
        raise InputError(f'line {number} is not an object like {{"url": ..., "title": ..., "text": ...}}')
    given = {name: well_formed(value) if isinstance(value, str) else value for name, value in fields.items()}
    given["url"] = given.get("url") or f"{uri}#L{number}"
    try:
        return Page.model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f'line {number}: "{problem["loc"][0]}": {problem["msg"].lower()}') from error
