"""The size limits of all readers."""

from longcheck.errors import InputError

MAX_FILE_BYTES = 50_000_000
"""Of one file or download, but for a `.jsonl` file, which is read a line at a time."""
MAX_DOCUMENT_CHARACTERS = 2_000_000
"""Of the text under check: about 300,000 words."""
MAX_SOURCE_CHARACTERS = 20_000_000
MAX_DOCX_XML_BYTES = 30_000_000
"""Of a PowerPoint file too."""
MAX_XLSX_XML_BYTES = 200_000_000
MAX_SHEET_CELLS = 5_000_000
MAX_CONTAINERS = 16
"""Lists, items and quotations that are nested deeper are drawn at this depth."""
MAX_HTML_TAGS = 500_000
MAX_PDF_PAGES = 5_000
MAX_GZIP_RATIO = 200
"""Prose packs about four to one, so only a bomb unpacks to this many times its size."""


def check_limit(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"the input is over the limit of {limit:,} {unit}; split it into parts")
