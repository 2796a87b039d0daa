"""The files that --sources stands for."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from longcheck.documents.decoding import decode
from longcheck.documents.pages import SOURCE_SUFFIXES
from longcheck.errors import InputError
from longcheck.retrieval.archive import ARCHIVE_SUFFIX
from longcheck.text.urls import is_web_url

# Office's lock files and macOS's folder of resource forks have the names of documents, and none of their content.
_NOT_DOCUMENTS = (".", "~$", "__MACOSX")
_DEPENDENCIES = {"node_modules", "bower_components", "site-packages", "__pycache__"}
_LOCK_FILES = {"package-lock.json", "pnpm-lock.yaml", "Thumbs.db", "desktop.ini", "longcheck.toml"}
# Elsewhere "vendor" may well hold documents about vendors.
_VENDORING = {"go.mod", "composer.json", "Gemfile", "Cargo.toml"}
_OWN_REPORT = re.compile(rb'\{\s*"schema": ?\d+,\s*"text"')

_Rules = list[tuple[Path, GitIgnoreSpec]]


@dataclass
class SourceFiles:
    files: list[Path] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)
    """Those that were given by name. One that cannot be read stops the run."""
    unread: dict[Path, str] = field(default_factory=dict)
    """What else the folders hold, and why it is no source."""


def find_sources(sources: Sequence[str], left_out: Collection[Path] = ()) -> SourceFiles:
    """Each local file once."""
    found, seen = SourceFiles(), {path.resolve(): path for path in left_out}
    for source in (source for source in sources if not is_web_url(source)):
        path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path's own raises on a name such as ~notes.txt
        try:
            is_folder = bool(source) and path.is_dir()
            files = sorted(_walk(path, found.unread)) if is_folder else [path]
            if not files:
                raise InputError(f"the folder {source} holds no source in a format that longcheck reads")
            if not is_folder and not path.is_file():
                raise InputError(f"cannot read the source {path}: {'not a' if path.exists() else 'no such'} file")
        except OSError as error:
            raise InputError(f"cannot read the source {error.filename or source}: {error.strerror}") from error
        for file in files:
            if (place := file.resolve()) not in seen:
                found.files.append(seen.setdefault(place, file))
        found.named |= set() if is_folder else {seen[path.resolve()]}
    return found


def source_files(sources: Sequence[str]) -> list[Path]:
    return find_sources(sources).files


def _walk(folder: Path, unread: dict[Path, str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise error
        unread[Path(error.filename)] = error.strerror or "it cannot be opened"

    visited, rules = set(), {folder: _rules_above(folder.resolve())}
    for top, folders, names in os.walk(folder, onerror=note, followlinks=True):
        parent = Path(top)
        if (real := parent.resolve()) in visited or ("pyvenv.cfg" in names and parent != folder):
            folders.clear()
            continue
        visited.add(real)
        place = folder.resolve() / parent.relative_to(folder)
        own = [*rules.pop(parent), *_rules_in(place)]
        passed_over = _DEPENDENCIES | ({"vendor"} if _VENDORING & set(names) else set())
        folders[:] = sorted(name for name in set(folders) - passed_over if not _is_ignored(own, place / name, "/"))
        rules |= {parent / name: own for name in folders}
        for path in (parent / name for name in set(names) - _LOCK_FILES if not _is_ignored(own, place / name)):
            if not path.is_file():
                unread[path] = "not a file" if path.exists() else "a broken link"
            elif not path.name.lower().endswith((*SOURCE_SUFFIXES, ARCHIVE_SUFFIX)):
                unread[path] = "another format"
            elif not _is_a_report(path):
                yield path


def _rules_above(folder: Path) -> _Rules:
    """Those of its repository, unless they ignore the very folder that the user asked for."""
    root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)
    above = [parent for parent in reversed(folder.parents) if parent.is_relative_to(root)]
    rules = [rule for parent in above for rule in _rules_in(parent)]
    return [] if _matches(rules, folder, "/") or _matches(rules, folder / "a", "") else rules


def _rules_in(folder: Path) -> _Rules:
    try:
        return [(folder, GitIgnoreSpec.from_lines(decode((folder / ".gitignore").read_bytes()).splitlines()))]
    except (OSError, ValueError, InputError):
        return []


def _is_ignored(rules: _Rules, path: Path, ending: str = "") -> bool:
    return path.name.startswith(_NOT_DOCUMENTS) or _matches(rules, path, ending)


def _matches(rules: _Rules, path: Path, ending: str) -> bool:
    """The nearest .gitignore that speaks of the path decides."""
    answers = (spec.check_file(path.relative_to(top).as_posix() + ending).include for top, spec in reversed(rules))
    return next((answer for answer in answers if answer is not None), False)


def _is_a_report(path: Path) -> bool:
    """It holds a checked text, which would confirm itself."""
    if path.suffix.lower() != ".json" or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return bool(_OWN_REPORT.match(file.read(100)))
