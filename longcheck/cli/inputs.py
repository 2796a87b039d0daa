"""Reading the document that a command names: a file, a URL or standard input."""

import sys
from collections.abc import Sequence
from pathlib import Path

from longcheck.cache import Cache
from longcheck.cli.console import tell
from longcheck.documents.limits import MAX_FILE_BYTES
from longcheck.documents.reading import document_from_bytes, read_document
from longcheck.errors import InputError
from longcheck.files import STANDARD_STREAM
from longcheck.records import Document
from longcheck.retrieval.factory import RetrieverFactory
from longcheck.retrieval.source_files import source_files
from longcheck.settings import Settings
from longcheck.text.urls import is_web_url, without_password


def read_input(name: str, settings: Settings) -> Document:
    if name == STANDARD_STREAM:
        return document_from_bytes(sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
    if not is_web_url(name):
        document = read_document(Path(name))
        return document.model_copy(update={"title": document.title or Path(name).name})
    cache = Cache(settings.cache_dir, enabled=settings.cache, offline=settings.offline)
    body, media_type = RetrieverFactory(settings, cache).download(name)
    return document_from_bytes(body, name=without_password(name), media_type=media_type)


def without_checked_files(settings: Settings, names: Sequence[str]) -> Settings:
    """A draft often lies in the folder of its sources, and would confirm every word of itself."""
    local = {path.resolve() for path in source_files(settings.sources)}
    checked = local & {Path(name).resolve() for name in names if not is_web_url(name)}
    sources = tuple(source for source in settings.sources if not (is_web_url(source) and source in names))
    if not checked and sources == settings.sources:
        return settings
    if local == checked and not any(map(is_web_url, sources)):
        raise InputError("the only source is the text under check")
    tell("a text under check is no evidence for itself, so it was left out of the sources")
    return settings.model_copy(update={"sources": sources, "left_out": tuple(sorted(checked))})
