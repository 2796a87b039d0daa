"""The output file while a batch runs. Whenever it is killed, the file holds each finished row once."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from longcheck.errors import InputError
from longcheck.files import replacing


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keep a second batch off the file. The system frees the lock when its holder dies."""
    # A lock's file outlives it, so it stays out of the user's folder. Each user has their own.
    name = hashlib.sha256(bytes(Path.home()) + bytes(path.resolve())).hexdigest()[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"longcheck-{name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"another batch is writing {path}") from error
    except OSError as error:
        raise InputError(f"cannot lock {path}: {error}") from error
    try:
        yield
    finally:
        lock.release()


class Journal:
    """Lines are appended as rows finish, and known by their row's position."""

    def __init__(self, path: Path, offsets: dict[int, int]) -> None:
        """Keep the lines at `offsets` (position -> offset), and drop all else that the file holds."""
        self._path = path
        self._offsets = offsets
        self._in_order = True
        self._rewrite(sorted(offsets))
        self._last = max(offsets, default=-1)

    def __len__(self) -> int:
        return len(self._offsets)

    def append(self, position: int, line: bytes) -> None:
        with self._errors(), self._path.open("ab") as file:
            self._offsets[position] = file.tell()
            file.write(line)
        self._in_order &= position > self._last
        self._last = position

    def put_in_order(self) -> None:
        if not self._in_order:
            self._rewrite(sorted(self._offsets))

    def _rewrite(self, positions: Iterable[int]) -> None:
        with self._errors(), replacing(self._path, exclusive=True) as new, self._path.open("a+b") as old:
            for position in positions:
                old.seek(self._offsets[position])
                self._offsets[position] = new.tell()
                new.write(old.readline().strip() + b"\n")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}; the finished rows are kept") from error
