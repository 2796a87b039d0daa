"""Bytes to text."""

import chardet

from longcheck.errors import InputError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030")


def encoding_of(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) or 1)["encoding"]
    if encoding is None:
        raise InputError("it is binary, not text")
    return encoding


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16, Windows-1252 or GBK. A byte-order mark is dropped; line ends stay as they are."""
    return data.decode(encoding_of(data), errors="replace")
