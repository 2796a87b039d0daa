"""Writing results safely, and finding the files that ship with the package."""

import errno
import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import BinaryIO, TextIO

from longcheck.errors import InputError

STANDARD_STREAM = "-"
_DISK_FULL = re.compile("No space left on device|disk is full")


def shipped_folder(name: str) -> Path:
    """Find `prompts` or `templates`: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def check_outputs(outputs: Iterable[str | Path | None], inputs: Iterable[str | Path]) -> None:
    """Refuse, before any work is done, outputs that would clash with an input or each other, or cannot be written."""
    named = [str(output) for output in outputs if output is not None]
    if named.count(STANDARD_STREAM) > 1:
        raise InputError("only one output can go to standard output")
    paths = [Path(name) for name in named if name != STANDARD_STREAM]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("two outputs have the same path")
    sources = [source for source in inputs if os.path.exists(source)]  # noqa: PTH110 - a long URL must not raise
    for path in paths:
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if path.exists() and any(path.samefile(source) for source in sources):
            raise InputError(f"will not write over {path}: it is an input of this run")
        nearest = next(parent for parent in path.resolve().parents if parent.exists())
        if not path.exists() and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"cannot write {path}: {nearest} is not a writable folder")


def refuse_inside_sources(outputs: Iterable[Path], sources: Sequence[str]) -> None:
    """A report among the sources would make the checked text its own evidence."""
    for output, source in product(outputs, sources):
        if output.resolve().is_relative_to(os.path.realpath(os.path.expanduser(source))):  # noqa: PTH111
            raise InputError(f"will not write {output} into {source}: it would become a source of the next run")


@contextmanager
def writing_to(stream: TextIO) -> Iterator[None]:
    """A reader that has seen enough, such as `head`, changes no exit status."""
    try:
        yield
        stream.flush()
    except OSError as error:
        # Python flushes the stream again as it ends.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write to {stream.name}: {error.strerror}") from error


def write_text(text: str, *, to_stderr: bool = False) -> None:
    """To a standard stream, in as much of it as its encoding has."""
    stream = sys.stderr if to_stderr else sys.stdout
    encoding = stream.encoding or "utf-8"
    with writing_to(stream):
        stream.write(text.encode(encoding, "replace").decode(encoding))


def is_disk_full(error: BaseException) -> bool:
    """Tantivy and SQLite pass on only the system's words."""
    return getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or bool(_DISK_FULL.search(str(error)))


def write_whole(destination: str | Path, content: str | bytes) -> None:
    """Write a file whole or not at all. `-` is standard output."""
    data = content.encode() if isinstance(content, str) else content
    if str(destination) == STANDARD_STREAM:
        with writing_to(sys.stdout):
            sys.stdout.buffer.write(data)
        return
    path = Path(destination)
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a pipe or a device must not be replaced by a file
        else:
            with replacing(path.resolve()) as file:
                file.write(data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def replacing(path: Path, *, exclusive: bool = False) -> Iterator[BinaryIO]:
    """Stream into a file that takes the place of `path` only once it is whole.

    An `exclusive` writer always uses the same temporary file, so that killed runs do not pile them up.
    """
    temporary = path.with_name(f".{path.name}.draft" if exclusive else f".{uuid.uuid4().hex}.tmp")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with temporary.open("wb") as file:
            yield file
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
