"""Reading the document that a command names: a file, a URL or standard input."""

import sys
from pathlib import Path

from longcheck.cache import Cache
from longcheck.documents.limits import MAX_FILE_BYTES
from longcheck.documents.reading import document_from_bytes, read_document
from longcheck.files import STANDARD_STREAM
from longcheck.records import Document
from longcheck.retrieval.factory import RetrieverFactory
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
