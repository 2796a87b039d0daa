"""spaCy's English pipeline, which pip cannot install as a dependency because it is not on PyPI."""

import contextlib
import importlib
import importlib.metadata
import importlib.util
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from longcheck.errors import InputError
from longcheck.settings import Settings

if TYPE_CHECKING:
    from spacy.language import Language

PARSER_MODEL = "en_core_web_sm"
INSTALL_COMMAND = f"python -m spacy download {PARSER_MODEL}"
DOWNLOAD_SECONDS = 120


def load_parser(*, download: bool = True, cache_dir: Path | None = None) -> "Language | None":
    """Load the pipeline, or give None. If it is missing, spaCy's downloader is tried once per Python environment."""
    if parser_version(download=download, cache_dir=cache_dir) is None:
        return None
    import spacy

    try:
        return spacy.load(PARSER_MODEL)
    except (OSError, ValueError) as error:
        raise InputError(
            f"spaCy's {PARSER_MODEL} is installed but does not load; mend it: {INSTALL_COMMAND}"
        ) from error


def parser_version(*, download: bool, cache_dir: Path | None) -> str | None:
    """Without loading it. None if it cannot be had."""
    if download and not _installed():
        _download_once(cache_dir or Settings.load().cache_dir)
    if not _installed():
        return None
    return next((each.version for each in importlib.metadata.distributions(name=PARSER_MODEL)), "unknown")


def _installed() -> bool:
    return importlib.util.find_spec(PARSER_MODEL) is not None


def _download_once(cache_dir: Path) -> None:
    tried = cache_dir / "parser-download-tried.txt"
    # Offline, the downloader would cost every run its whole time limit; so the attempt is noted before it is made.
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        if tried.exists() and sys.prefix in tried.read_text(encoding="utf-8").splitlines():
            return
        cache_dir.mkdir(parents=True, exist_ok=True)
        with tried.open("a", encoding="utf-8") as note:
            note.write(f"{sys.prefix}\n")
        subprocess.run(
            [sys.executable, "-P", "-m", "spacy", "download", PARSER_MODEL],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=DOWNLOAD_SECONDS,
            check=False,
        )
    importlib.invalidate_caches()
