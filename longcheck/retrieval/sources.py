"""What --sources stands for, and its index."""

import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from longcheck.cache import Cache
from longcheck.documents.pages import SOURCE_SUFFIXES, page_from_bytes, read_pages
from longcheck.errors import InputError
from longcheck.records import ParsedPage, Record
from longcheck.retrieval.index import PassageIndex
from longcheck.retrieval.index_store import IndexStore
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.transfer import HttpResponse
from longcheck.text.urls import is_web_url, without_fragment, without_password

# Office's lock files and macOS's folder of resource forks have the names of documents, and none of their content.
_NOT_DOCUMENTS = (".", "~$", "__MACOSX")
# Some file systems keep times to two seconds, so a file this fresh could change again without a sign.
_SETTLED_SECONDS = 2


class _Notes(Record):
    """Kept beside a stored index. Losing them costs only the time to read the files' bytes again."""

    digests: dict[str, str]
    """Each source file's digest, by its place, size and times."""
    segments: dict[str, int]


def source_files(sources: Sequence[str]) -> list[Path]:
    """The local files among the sources, each once. A folder gives the readable kinds in it, hidden ones aside."""
    files: dict[Path, Path] = {}
    for source in sources:
        if is_web_url(source):
            continue
        path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path's own raises on a name such as ~notes.txt
        try:
            found = sorted(_walk(path)) if source and path.is_dir() else [path]
            if not found:
                raise InputError(f"the folder {source} holds no source ({', '.join(SOURCE_SUFFIXES)})")
            for file in found:
                if not file.is_file():
                    raise InputError(f"cannot read the source {file}: {'not a' if file.exists() else 'no such'} file")
                files.setdefault(file.resolve(), file)
        except OSError as error:
            raise InputError(f"cannot read the source {error.filename or source}: {error.strerror}") from error
    return list(files.values())


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    visited = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(_NOT_DOCUMENTS))
        for name in names:
            if name.lower().endswith(SOURCE_SUFFIXES) and not name.startswith(_NOT_DOCUMENTS):
                yield Path(parent, name)


class Sources:
    """The user's sources as they were when this was made."""

    def __init__(self, sources: Sequence[str], downloads: dict[str, HttpResponse], sites: Sites, cache: Cache) -> None:
        self._files = source_files(sources)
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
            self._load(PassageIndex(), {})
        if not len(self.index):
            where = " on the allowed sites" if sites.included or sites.excluded else ""
            raise InputError(f"the sources hold no text{where}")

    def _load_stored(self, folder: Path) -> None:
        path, notes = folder / "notes.json", _Notes(digests={}, segments={})
        with suppress(OSError, ValueError):
            notes = _Notes.model_validate_json(path.read_bytes())
        try:
            if any(size != notes.segments.get(name, size) for name, size in _segment_sizes(folder).items()):
                raise ValueError("a segment was cut short, which would make tantivy panic")
            digests = self._load(PassageIndex(folder), notes.digests)
        except ValueError:  # also how tantivy reports the damage that it notices
            shutil.rmtree(folder)
            digests = self._load(PassageIndex(folder), {})
        if (now := _Notes(digests=digests, segments=_segment_sizes(folder))) != notes:
            path.write_text(now.model_dump_json(), encoding="utf-8")

    def _load(self, index: PassageIndex, known: dict[str, str]) -> dict[str, str]:
        """Bring the index up to date. A source's origin in it is the digest of its place and content."""
        readers: dict[str, Callable[[], Iterable[ParsedPage]]] = {}
        digests = {}
        for path in self._files:
            try:
                status, place = path.stat(), path.resolve()
                stamp = f"{place.as_uri()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                digest = known.get(stamp) or _file_digest(place)
            except OSError as error:
                raise InputError(f"cannot read the source {path}: {error.strerror}") from error
            if time.time() - status.st_mtime > _SETTLED_SECONDS:
                digests[stamp] = digest
            readers[digest] = partial(self._file_pages, path)
        for response in self._downloads.values():
            readers[hashlib.sha256(response.url.encode() + response.body).hexdigest()] = partial(
                self._url_pages, response
            )

        indexed = index.origins()
        index.update([(new, read()) for new, read in readers.items() if new not in indexed], indexed - set(readers))
        self.index = index
        self.fingerprint = hashlib.sha256(" ".join(sorted(readers)).encode()).hexdigest()
        return digests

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


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(path))).hexdigest()


def _segment_sizes(folder: Path) -> dict[str, int]:
    """Of the files that tantivy writes once and never changes."""
    return {file.name: file.stat().st_size for file in folder.iterdir() if file.suffix not in (".json", ".lock")}
