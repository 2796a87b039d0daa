"""The files that settings name, packed for a machine that shares no disk with this one."""

import io
import os
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from longcheck.errors import InputError
from longcheck.retrieval.source_files import find_sources, source_files
from longcheck.settings import Settings

_MAY_NAME_A_PATH = ("nli_model", "rerank_model", "embedding_model", "model", "adapter", "weights", "reader", "prompts")
_IN_PROCESS = "hf:"


def pack(settings: Settings) -> bytes:
    """A tar archive that holds each file under its absolute path."""
    archive = io.BytesIO()
    try:
        with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
            for source in filter(os.path.isdir, settings.sources):
                tar.add(source, _absolute(source), recursive=False)
            found = find_sources(settings.sources, settings.left_out)
            for path in (*map(str, found.files), *_other_paths(settings)):
                tar.add(path, _absolute(path))
            for unread in found.unread:  # an empty file, so that a worker's reports name it too
                tar.addfile(tarfile.TarInfo(_absolute(unread).lstrip("/")))
    except OSError as error:
        raise InputError(f"cannot send {error.filename} to the workers: {error.strerror}") from error
    return archive.getvalue()


class Unpacked:
    """A copy of the packed files under a temporary root, and settings that name the copies."""

    def __init__(self, archive: bytes, settings: Settings, working_folder: str) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="longcheck-")
        self._root = Path(self._folder.name).resolve()
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(self._root, filter="data")
        self.working_folder = Path(f"{self._root}{working_folder}")
        """From here, relative paths lead where they led for the packer."""
        self.working_folder.mkdir(parents=True, exist_ok=True)
        moved: dict[str, Any] = {name: self._moved(getattr(settings, name)) for name in _MAY_NAME_A_PATH}
        moved |= {"sources": tuple(map(self._moved, settings.sources)), "cache_dir": Settings.load().cache_dir}
        self.settings = settings.model_copy(update=moved)

    def discard_sources(self) -> None:
        """Once they are indexed. Ray ends a worker without notice, which would leave them lying there."""
        for copy in source_files(self.settings.sources):
            if copy.resolve().is_relative_to(self._root):
                copy.unlink()

    def as_at_home(self, text: str) -> str:
        """Make the paths and `file:` URLs in a text those of the original files."""
        return text.replace(self._root.as_uri(), "file://").replace(str(self._root), "")

    def _moved(self, value: str | Path | None) -> str | Path | None:
        if isinstance(value, Path):
            return Path(f"{self._root}{value}") if value.is_absolute() else value
        if value is not None and value.removeprefix(_IN_PROCESS).startswith("/"):
            return value.replace("/", f"{self._root}/", 1)
        return value


def _other_paths(settings: Settings) -> Iterator[str]:
    for name in _MAY_NAME_A_PATH:
        value = str(getattr(settings, name) or "")
        if name == "model" and not value.startswith(_IN_PROCESS):
            continue
        if os.path.exists(path := value.removeprefix(_IN_PROCESS)):  # noqa: PTH110 - Path("") exists
            yield path


def _absolute(path: str | Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100 - a link must keep the name that the settings know it by
