"""Stored searches, pages and model replies, in one SQLite file that threads and processes can share."""

import hashlib
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

Kind = Literal["search", "page", "reply"]

# A new layout takes a new file name, so two versions of longcheck can share a folder.
FILE_NAME = "answers-1.sqlite3"
DAYS_KEPT: dict[Kind, int] = {"search": 7, "page": 7, "reply": 90}
MAX_BYTES = 500_000_000

_SECONDS_A_DAY = 86_400
_LAYOUT = """
    pragma auto_vacuum = full;
    begin immediate;
    create table if not exists answers (kind text, key blob, stored real, value blob, primary key (kind, key));
    create index if not exists by_age on answers (stored);
    commit;
"""


class Cache:
    """A cache only saves work, so a fault in it stops no run: it becomes a miss, and `problem` says why."""

    def __init__(
        self, folder: Path, *, enabled: bool = True, offline: bool = False, max_bytes: int = MAX_BYTES
    ) -> None:
        self.folder = folder.expanduser().absolute()
        self.enabled = enabled
        self.offline = offline
        self.problem: str | None = None
        self._max_bytes = max_bytes
        self.path = self.folder / FILE_NAME
        self._lock = threading.Lock()

    def get(self, kind: Kind, key: str) -> str | None:
        """The stored value. An expired one is a miss, except offline, where nothing fresher can be had."""
        oldest = 0 if self.offline else time.time() - DAYS_KEPT[kind] * _SECONDS_A_DAY
        with self._forgiving():
            if self.enabled and self.path.exists():
                with self._database() as database:
                    query = "select value from answers where kind = ? and key = ? and stored > ?"
                    for (value,) in database.execute(query, (kind, _digest(key), oldest)).fetchall():
                        return zlib.decompress(value).decode(errors="surrogatepass")
        return None

    def put(self, kind: Kind, key: str, value: str) -> None:
        """Store a value at once, so that a kill loses nothing finished. The oldest make room for it."""
        if not self.enabled:
            return
        row = (kind, _digest(key), time.time(), zlib.compress(value.encode(errors="surrogatepass")))
        with self._forgiving(), self._database() as database:
            database.execute("insert or replace into answers values (?, ?, ?, ?)", row)
            oldest = "delete from answers where rowid = (select rowid from answers order by stored limit 1)"
            while _bytes_in_use(database) > self._max_bytes and database.execute(oldest).rowcount:
                pass

    def contents(self) -> dict[Kind, tuple[int, int]]:
        """How many entries of each kind there are, and their bytes."""
        found = dict.fromkeys(DAYS_KEPT, (0, 0))
        with self._forgiving():
            if self.path.exists():
                with self._database() as database:
                    rows = database.execute("select kind, count(*), sum(length(value)) from answers group by kind")
                    found |= {kind: (count, size) for kind, count, size in rows}
        return found

    def clear(self, kind: Kind) -> None:
        with self._forgiving():
            if self.path.exists():
                with self._database() as database:
                    database.execute("delete from answers where kind = ?", (kind,))

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction. No connection outlives it, so forking, or deleting the folder, is safe at any time."""
        with self._lock:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # pages and replies may quote private text
            database = sqlite3.connect(self.path, timeout=30, isolation_level="IMMEDIATE")
            try:
                if not database.execute("select 1 from sqlite_master").fetchall():
                    database.executescript(_LAYOUT)
                with database:
                    yield database
            finally:
                database.close()

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, zlib.error) as error:
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                with suppress(OSError):
                    self.path.unlink()
                self.problem = f"the cache in {self.folder} was damaged, and has been emptied"
            else:
                self.problem = f"cannot use the cache in {self.folder}: {getattr(error, 'strerror', None) or error}"


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode(errors="surrogatepass")).digest()


def _bytes_in_use(database: sqlite3.Connection) -> int:
    pages, free, size = (
        database.execute(f"pragma {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)
