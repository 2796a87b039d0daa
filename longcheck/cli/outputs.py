"""Writing a run's outputs, so that one that fails costs no other."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from longcheck.cli.console import say, tell
from longcheck.cli.status import Status
from longcheck.errors import InputError

if TYPE_CHECKING:
    from longcheck.report.gate import GateResult


class Outputs:
    def __init__(self) -> None:
        self._has_failed = False

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            tell(f"error: {error}")
            self._has_failed = True

    def status(self, of_the_run: Status) -> Status:
        return Status.BAD_INPUT if self._has_failed else of_the_run

    def tell_github(self, headlines: Iterable[str], results: Iterable["GateResult"]) -> None:
        if os.environ.get("GITHUB_ACTIONS") != "true":
            return
        from longcheck.report.github import MOST_SHOWN, annotations, step_summary

        short = list(islice((each for each in results if each.error or each.failure), MOST_SHOWN))
        if short:
            say(annotations(short), to_stderr=True)  # the runner reads both streams, and a program may read the other
        if path := os.environ.get("GITHUB_STEP_SUMMARY"):
            try:
                with Path(path).open("a", encoding="utf-8") as file:
                    file.write(step_summary(headlines, short))
            except OSError as error:
                tell(f"cannot write the step summary: {error.strerror}")
