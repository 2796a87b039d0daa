"""Bytes to text."""

import re

import chardet

from longcheck.errors import InputError

# With more to choose from, chardet misreads short Windows-1252 and GBK texts.
_USUAL = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def encoding_of(data: bytes, *, any_encoding: bool = False) -> str:
    among = None if any_encoding else _USUAL
    found = chardet.detect(data, include_encodings=among, max_bytes=len(data) or 1, prefer_superset=True)
    if found["encoding"] is None:
        raise InputError("it is binary, not text")
    return found["encoding"]


def decode(data: bytes, *, any_encoding: bool = False) -> str:
    """Read UTF-8, UTF-16, Windows-1252 or GBK, or for the web any encoding. A byte-order mark is dropped."""
    return data.decode(encoding_of(data, any_encoding=any_encoding), errors="replace")


def well_formed(text: str) -> str:
    """Replace halves of characters, which JSON can hold but UTF-8 cannot. Offsets stay as they are."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
