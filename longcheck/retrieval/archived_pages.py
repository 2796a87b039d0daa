"""The articles read from the archives for one document."""

from collections.abc import Sequence

from longcheck.errors import CheckError, InputError
from longcheck.records import Passage
from longcheck.retrieval.archive import Archive
from longcheck.retrieval.index import PassageIndex


class ArchivedPages:
    def __init__(self, archives: Sequence[Archive]) -> None:
        self._archives = archives
        self._index = PassageIndex()
        self._urls: dict[tuple[Archive, str], str] = {}

    def find(self, query: str, limit: int) -> list[Passage]:
        """Raises CheckError, since what a damaged archive lacks is not "no evidence"."""
        urls = [url for archive in self._archives for url in self._articles(archive, query)]
        return self._index.find(query, limit, urls) if urls else []

    def _articles(self, archive: Archive, query: str) -> list[str]:
        try:
            paths = archive.find(query)
            fresh = {path: archive.article(path) for path in paths if (archive, path) not in self._urls}
        except (RuntimeError, KeyError, InputError) as error:
            raise CheckError("unreadable", f"part of the archive {archive.name} cannot be read") from error
        if fresh:
            self._index.add(fresh.values())
            self._urls |= {(archive, path): page.url for path, page in fresh.items()}
        return [self._urls[archive, path] for path in paths]
