"""The index of the user's sources, kept up to date between runs."""

import hashlib
import json
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import filterfalse
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import Field

from longcheck.cache import Cache
from longcheck.documents.decoding import well_formed
from longcheck.documents.pages import page_from_bytes, read_pages
from longcheck.errors import InputError
from longcheck.records import ParsedPage, Record
from longcheck.retrieval.archive import ARCHIVE_SUFFIX, Archive
from longcheck.retrieval.index import PassageIndex
from longcheck.retrieval.index_store import IndexStore
from longcheck.retrieval.source_files import find_sources
from longcheck.retrieval.unread import NO_TEXT, unread_warnings
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.transfer import HttpResponse
from longcheck.settings import Settings
from longcheck.text.urls import is_web_url, without_fragment, without_password

# Some file systems keep times to two seconds, so a file this fresh could change again without a sign.
_SETTLED_SECONDS = 2


class _Notes(Record):
    """Kept beside a stored index, which is built anew without them."""

    digests: dict[str, str] = Field(default_factory=dict)
    """Each source file's digest, by its place, size and times."""
    checksums: dict[str, int] = Field(default_factory=dict)
    """Of the index's own files. Tantivy panics on most damage, or reads on."""
    unread: dict[str, str] = Field(default_factory=dict)
    """What of a source was not read, by its digest."""


@dataclass
class _Reader:
    name: str
    read: Callable[[], Iterable[ParsedPage]]
    is_named: bool
    unread: list[str] = field(default_factory=list)

    def pages(self) -> Iterator[ParsedPage]:
        """A file that was only found in a folder gives what it can, and leaves the rest to a warning."""
        has_text = False
        try:
            for page in self.read():
                has_text = has_text or bool(page.paragraphs)
                self.unread += [each for each in page.unread if each not in self.unread]
                yield page
        except InputError as error:
            if self.is_named:
                raise
            self.unread.append(well_formed(str(error)).removeprefix(f"cannot read {self.name}: "))
        if not has_text and not self.unread:
            self.unread.append(NO_TEXT)


class Sources:
    """The user's sources as they were when this was made."""

    def __init__(self, settings: Settings, downloads: dict[str, HttpResponse], sites: Sites, cache: Cache) -> None:
        sources = settings.sources
        self._found = find_sources(sources, settings.left_out)
        self.archives = list(self._open_archives())
        self._downloads = downloads
        self._sites = sites
        self.warnings: tuple[str, ...] = ()
        self.moved = {without_fragment(without_password(url)): response.url for url, response in downloads.items()}
        """Where each URL among the sources redirected to."""
        if cache.enabled:
            places = sorted({source if is_web_url(source) else str(Path(source).resolve()) for source in sources})
            try:
                with IndexStore(cache.folder).locked(json.dumps([places, vars(sites)])) as folder:
                    self._load_stored(folder)
            except (OSError, ValueError) as error:
                self.warnings = (f"cannot keep the index of the sources in {cache.folder}: {error}",)
        if not cache.enabled or self.warnings:
            self._load(PassageIndex(), _Notes())
        self.warnings += unread_warnings(self._unread)
        if not len(self.index) and not self.archives:
            where = " on the allowed sites" if sites.included or sites.excluded else ""
            raise InputError(" ".join([f"the sources hold no text{where}.", *unread_warnings(self._unread)]))

    def _open_archives(self) -> Iterator[Archive]:
        for path in filter(_is_archive, self._found.files):
            try:
                yield Archive(path)
            except InputError as error:
                if path in self._found.named:
                    raise
                self._found.unread[path] = str(error).removeprefix(f"cannot read {path}: ")

    def _load_stored(self, folder: Path) -> None:
        path = folder / "notes.json"
        try:
            notes = _Notes.model_validate_json(path.read_bytes())
            if not notes.checksums or not notes.checksums.items() <= _checksums(folder).items():
                raise ValueError("the index is damaged")
            now = self._load(PassageIndex(folder), notes)
        except (FileNotFoundError, ValueError):  # also how tantivy reports the damage that it notices
            shutil.rmtree(folder)
            now = self._load(PassageIndex(folder), notes := _Notes())
        if now != notes or not now.checksums:
            path.write_text(
                now.model_copy(update={"checksums": _checksums(folder)}).model_dump_json(), encoding="utf-8"
            )

    def _load(self, index: PassageIndex, notes: _Notes) -> _Notes:
        """Bring the index up to date. A source's origin in it is the digest of its place and content."""
        self._unread = {well_formed(str(path)): cause for path, cause in self._found.unread.items()}
        readers: dict[str, _Reader] = {}
        digests = {}
        for path in filterfalse(_is_archive, self._found.files):
            name, is_named = well_formed(str(path)), path in self._found.named
            try:
                status, place = path.stat(), path.resolve()
                stamp = f"{place.as_uri()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                digest = notes.digests.get(stamp) or _file_digest(place)
            except OSError as error:
                if is_named:
                    raise InputError(f"cannot read the source {path}: {error.strerror}") from error
                self._unread[name] = error.strerror or "it cannot be opened"
                continue
            if time.time() - status.st_mtime > _SETTLED_SECONDS:
                digests[stamp] = digest
            readers[digest] = _Reader(name, partial(self._file_pages, path), is_named)
        for response in self._downloads.values():
            digest = hashlib.sha256(response.url.encode() + response.body).hexdigest()
            readers[digest] = _Reader(response.url, partial(self._url_pages, response), is_named=True)

        indexed = index.origins()
        unread = {digest: cause for digest, cause in notes.unread.items() if digest in readers}
        new = [digest for digest in readers if digest not in indexed and digest not in unread]
        index.update([(digest, readers[digest].pages()) for digest in new], indexed - set(readers))
        unread |= {digest: "; ".join(readers[digest].unread) for digest in new if readers[digest].unread}
        self._unread |= {readers[digest].name: cause for digest, cause in unread.items()}
        self.index = index
        contents = [*readers, *(archive.identity for archive in self.archives)]
        self.fingerprint = hashlib.sha256(" ".join(sorted(contents)).encode()).hexdigest()
        has_changed = bool(new or indexed - set(readers))
        return _Notes(digests=digests, checksums={} if has_changed else notes.checksums, unread=unread)

    def _file_pages(self, path: Path) -> Iterator[ParsedPage]:
        return (page for page in read_pages(path) if not is_web_url(page.url) or self._sites.allow(page.url))

    def _url_pages(self, response: HttpResponse) -> Iterator[ParsedPage]:
        name = urlsplit(response.url).path.lower()
        if not name.endswith((".jsonl", ".jsonl.gz")):
            yield page_from_bytes(response.body, url=response.url, media_type=response.media_type, own=True)
            return
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "pages" + name[name.rindex(".jsonl") :])
            path.write_bytes(response.body)
            try:
                yield from self._file_pages(path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), response.url)) from error


def _is_archive(path: Path) -> bool:
    return path.suffix.lower() == ARCHIVE_SUFFIX


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(path))).hexdigest()


def _checksums(folder: Path) -> dict[str, int]:
    sums = {}
    for path in (path for path in folder.iterdir() if path.name != "notes.json" and not path.name.startswith(".")):
        with path.open("rb") as file:
            sums[path.name] = reduce(
                lambda crc, block: zlib.crc32(block, crc), iter(partial(file.read, 1 << 20), b""), 0
            )
    return sums
