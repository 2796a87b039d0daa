"""JSON Lines, JSON arrays and CSV as a stream of numbered entries. Nothing here holds more than one entry."""

import csv
import json
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from longcheck.documents.decoding import decode, encoding_of
from longcheck.errors import InputError

MAX_ROW_CHARACTERS = 20_000_000

_BLOCK = 1 << 16
_TITLE_LINES = 20
_TOO_LONG = f"the row is longer than {MAX_ROW_CHARACTERS:,} characters"
# An array of objects, or objects spread over several lines each.
_SPANS_LINES = re.compile(r"\s*(\[\s*[{\]]|\{\s*[\r\n]\s*\")")
_BETWEEN_VALUES = re.compile(r"[\s,]*")


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    value: Any = None
    problem: str | None = None


def file_encoding(path: Path) -> str:
    with path.open("rb") as file:
        # An export can be plain ASCII for megabytes, which says nothing of the rest.
        start = file.read(_BLOCK)
        blocks = chain([start], iter(lambda: file.read(_BLOCK), b""))
        telling = next((block for block in blocks if not block.isascii()), start)
    return encoding_of(telling)


def read_entries(path: Path, encoding: str, is_header: Callable[[list[str]], bool]) -> Iterator[Entry]:
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as stream:
        start = stream.read(_BLOCK)
        stream.seek(0)
        kind, opens_an_object = path.suffix.lower(), start.lstrip()[:1] in ("{", "")
        if _SPANS_LINES.match(start) or (kind == ".json" and not opens_an_object):
            yield from _json_values(stream)
        elif opens_an_object or kind in (".jsonl", ".ndjson"):
            yield from _json_lines(stream)
        else:
            yield from _table_rows(stream, is_header)


def _json_lines(stream: TextIO) -> Iterator[Entry]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_ROW_CHARACTERS), ""), 1):
        if len(line) == MAX_ROW_CHARACTERS:
            while line and not line.endswith(("\n", "\r")):
                line = stream.readline(MAX_ROW_CHARACTERS)
            yield Entry(number, problem=_TOO_LONG)
        elif line := line.strip("\ufeff \t\r\n"):  # files that were joined keep their byte order marks
            try:
                # One damaged line makes a UTF-8 file look like another encoding, which must not garble the rest.
                text = (
                    line
                    if stream.encoding.lower().startswith("utf")
                    else decode(line.encode(stream.encoding, "surrogateescape"))
                )
                yield Entry(number, json.loads(text, strict=False))
            except InputError as error:
                yield Entry(number, problem=str(error))
            except (ValueError, RecursionError) as error:
                yield Entry(number, problem=_not_json(error))


def _not_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return "not valid JSON: it is nested too deeply, or a number is too long"


def _json_values(stream: TextIO) -> Iterator[Entry]:
    """After a syntax error nothing says where the next value starts, so it refuses the whole file."""
    decoder = json.JSONDecoder(strict=False)
    text, line, in_array = "", 1, False
    while text or (text := stream.read(_BLOCK)):
        if gap := _BETWEEN_VALUES.match(text).end():  # type: ignore[union-attr]
            end = gap
        elif text[0] == ("]" if in_array else "["):
            end, in_array = 1, not in_array
        else:
            try:
                value, end = decoder.raw_decode(text)
            except (ValueError, RecursionError) as error:
                if len(text) < MAX_ROW_CHARACTERS and (more := stream.read(max(_BLOCK, len(text)))):
                    text += more
                    continue
                where = line + getattr(error, "lineno", 1) - 1
                raise InputError(f"line {where}: {_not_json(error)}") from error
            yield Entry(line, value)
        line += text.count("\n", 0, end)
        text = text[end:]
    if in_array:
        raise InputError("it is cut off: its JSON array is never closed")


def _find_header(stream: TextIO, is_header: Callable[[list[str]], bool]) -> tuple[int, str, list[str]]:
    """Read up to the header, past any title above it, and give its line, delimiter and names."""
    for number, line in enumerate(islice(iter(lambda: stream.readline(_BLOCK), ""), _TITLE_LINES), 1):
        splits = [(mark, next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])) for mark in ",;\t|"]
        if headers := [(mark, names) for mark, names in splits if is_header(names)]:
            return number, *max(headers, key=lambda header: len(header[1]))
    raise InputError("it has no column of answers: name it `response`, or give --field response=COLUMN")


def _table_rows(stream: TextIO, is_header: Callable[[list[str]], bool]) -> Iterator[Entry]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    lines_read, delimiter, header = _find_header(stream, is_header)
    width = max(place for place, name in enumerate(header, 1) if name.strip())
    put_back: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := put_back.popleft() if put_back else stream.readline():
            taken.append(line)
            yield line

    while True:
        lines_read += len(taken)
        taken.clear()
        try:
            cells = next(csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True), None)
        except csv.Error as error:
            # An unclosed quote must not swallow the rows below it.
            put_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            yield Entry(lines_read + 1, problem=f"not valid CSV, most likely a stray quote: {error}")
            continue
        if cells is None:
            return
        if cells == header or not "".join(cells).strip():
            continue
        if len(cells) < width or "".join(cells[width:]).strip():
            yield Entry(lines_read + 1, problem=f"the row has {len(cells)} cells and the header has {width}")
        else:
            yield Entry(lines_read + 1, dict(zip(header, cells, strict=False)))
