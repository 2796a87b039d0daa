"""spaCy's English pipeline. It is not on PyPI, so unless it is installed it is fetched into the cache folder."""

import hashlib
import importlib.metadata
import importlib.util
import io
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from longcheck.errors import InputError
from longcheck.settings import Settings
from longcheck.text.urls import host_of

if TYPE_CHECKING:
    from spacy.language import Language

PARSER_MODEL, _VERSION = "en_core_web_sm", "3.8.0"
_RELEASE = f"{PARSER_MODEL}-{_VERSION}"
WHEEL_URL = f"https://github.com/explosion/spacy-models/releases/download/{_RELEASE}/{_RELEASE}-py3-none-any.whl"
WHEEL_SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
_SILENT_SECONDS = 10


class NoParserError(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"spaCy's {PARSER_MODEL} is missing ({cause}): run `longcheck download`, "
            f"or install it yourself, as with conda-forge's spacy-model-{PARSER_MODEL}"
        )


@dataclass(frozen=True)
class Parser:
    place: str | Path
    """A package's name, or a folder."""
    version: str

    def load(self) -> "Language":
        import spacy

        try:
            return spacy.load(self.place)
        except (OSError, ValueError) as error:
            raise InputError(f"spaCy's model {self.place} does not load: remove it, and run again") from error


def find_parser(settings: Settings, notify: Callable[[str], None]) -> Parser:
    """Raises NoParserError."""
    if importlib.util.find_spec(PARSER_MODEL):
        versions = (each.version for each in importlib.metadata.distributions(name=PARSER_MODEL))
        return Parser(PARSER_MODEL, next(versions, "unknown"))
    folder = settings.cache_dir.expanduser() / "models" / _RELEASE
    if not folder.is_dir():
        if settings.offline:
            raise NoParserError("--offline allows no download")
        notify(f"downloading spaCy's {PARSER_MODEL} (13 MB) from {host_of(WHEEL_URL)} (once)")
        try:
            _unpack(_wheel(), folder)
        except OSError as error:
            raise NoParserError(f"it cannot be stored in {folder.parent}: {error.strerror}") from error
    return Parser(folder, _VERSION)


def _wheel() -> bytes:
    import httpx

    try:
        wheel = httpx.get(WHEEL_URL, follow_redirects=True, timeout=_SILENT_SECONDS).raise_for_status().content
    except httpx.HTTPError as error:
        raise NoParserError(f"its download failed with {type(error).__name__}") from error
    if hashlib.sha256(wheel).hexdigest() != WHEEL_SHA256:
        raise NoParserError("the download is not the expected file")
    return wheel


def _unpack(wheel: bytes, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as unpacked:
        zipfile.ZipFile(io.BytesIO(wheel)).extractall(unpacked)
        if not folder.is_dir():  # another process may have been quicker
            Path(unpacked, PARSER_MODEL, _RELEASE).rename(folder)
