"""Where the indexes of people's sources are kept between runs."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

FORMAT = 2
"""Raise it when a page is read, split into passages or indexed differently. The sources are then indexed anew."""

MAX_INDEXES = 16
MAX_BYTES = 4_000_000_000
DAYS_KEPT = 30


class IndexStore:
    """One folder for each set of sources. Writing or removing one takes its lock; reading a snapshot needs none."""

    def __init__(self, cache_folder: Path) -> None:
        self._root = cache_folder / "indexes"

    @contextmanager
    def locked(self, key: str) -> Iterator[Path]:
        """The folder for this key, for this process alone. Afterwards the least recently used make room."""
        folder = self._root / hashlib.sha256(f"{FORMAT} {key}".encode()).hexdigest()[:24]
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock(folder):
            folder.mkdir(exist_ok=True)
            folder.touch()
            yield folder
        self._tidy(keep=folder)

    def sizes(self) -> dict[Path, int]:
        """Each index with its bytes, the most recently used first."""
        found = []
        for folder in self._root.glob("[0-9a-f]*/"):
            with suppress(OSError):  # another process is changing it
                found.append((folder.stat().st_mtime, folder, sum(file.stat().st_size for file in folder.iterdir())))
        return {folder: size for _, folder, size in sorted(found, reverse=True)}

    def clear(self) -> None:
        for folder in self.sizes():
            self._remove(folder)

    def _tidy(self, keep: Path) -> None:
        total = 0
        for count, (folder, size) in enumerate(self.sizes().items(), start=1):
            total += size
            with suppress(OSError):
                stale = time.time() - folder.stat().st_mtime > DAYS_KEPT * 86_400
                if folder != keep and (stale or count > MAX_INDEXES or total > MAX_BYTES):
                    self._remove(folder)

    def _remove(self, folder: Path) -> None:
        with suppress(TimeoutError), self._lock(folder).acquire(blocking=False):
            shutil.rmtree(folder, ignore_errors=True)

    def _lock(self, folder: Path) -> FileLock:
        # A lock file cannot safely be deleted, so indexes share a fixed set of them.
        return FileLock(self._root / f"lock-{folder.name[:2]}")
