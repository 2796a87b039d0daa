"""What runs in a Ray worker: one checker for the life of the process, and a row at a time."""

import os
import socket
from dataclasses import dataclass
from importlib.metadata import version
from typing import TYPE_CHECKING

from longcheck.batch.file_bundle import Unpacked
from longcheck.batch.rows import Row
from longcheck.batch.runner import Outcome, check_row
from longcheck.checker import Checker
from longcheck.errors import InputError, LongcheckError
from longcheck.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Job:
    id: str
    version: str
    settings: Settings
    working_folder: str


class _Worker:
    def __init__(self, job: Job, archive: "NDArray[np.uint8] | None") -> None:
        if version("longcheck") != job.version:
            raise InputError(f"it has longcheck {version('longcheck')}, and this machine has {job.version}")
        self._copies = None if archive is None else Unpacked(archive.tobytes(), job.settings, job.working_folder)
        os.chdir(self._copies.working_folder if self._copies else job.working_folder)
        self._checker = Checker(self._copies.settings if self._copies else job.settings)
        self._checker.load()
        if self._copies:
            self._copies.discard_sources()

    def check(self, row: Row) -> Outcome:
        outcome = check_row(self._checker, row)
        if self._copies is None:
            return outcome
        return outcome.model_validate_json(self._copies.as_at_home(outcome.model_dump_json()))


_workers: dict[str, _Worker] = {}


def check_on_worker(job: Job, archive: "NDArray[np.uint8] | None", row: Row) -> tuple[Outcome, str | None]:
    """Give the row's outcome and, with a process's first row, the news that it has started."""
    name = f"worker {os.getpid()} on {socket.gethostname()}"
    news = None
    if job.id not in _workers:
        try:
            _workers[job.id] = _Worker(job, archive)
        except LongcheckError as error:
            raise InputError(f"{name} cannot start: {error}") from error
        news = f"{name} has loaded the models"
    return _workers[job.id].check(row), news
