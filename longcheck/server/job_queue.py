"""The queue of checks. They run one at a time, in order of arrival, so no client's report depends on another's."""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from fastapi import HTTPException

from longcheck.records import CheckedClaim, Report

OnProgress = Callable[[Sequence[CheckedClaim], int], None]

_POLL_SECONDS = 0.1
_RETRY_SECONDS = 10


@dataclass(frozen=True)
class Waiting:
    ahead: int


@dataclass(frozen=True)
class Progress:
    claims: Sequence[CheckedClaim]
    """All that are finished so far."""
    total: int


class _AbandonedError(Exception):
    """Raised inside a check to end it, once nobody waits for it."""


class QueuedCheck:
    def __init__(self, work: Callable[[OnProgress, threading.Event], Report], worker: ThreadPoolExecutor) -> None:
        self.progress: Progress | None = None
        self._abandoned = threading.Event()
        self.result: Future[Report] = worker.submit(work, self._note, self._abandoned)

    def abandon(self) -> None:
        self._abandoned.set()
        self.result.cancel()

    def _note(self, claims: Sequence[CheckedClaim], total: int) -> None:
        if self._abandoned.is_set():
            raise _AbandonedError
        self.progress = Progress(tuple(claims), total)


class JobQueue:
    """Used from the event loop's thread alone, so it needs no lock."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._worker = ThreadPoolExecutor(1, "check")
        self._jobs: list[QueuedCheck] = []
        self._closed = False

    def pending(self) -> list[QueuedCheck]:
        self._jobs = [job for job in self._jobs if not job.result.done()]
        return self._jobs

    def refuse_if_full(self) -> None:
        if len(self.pending()) > self._capacity:
            raise HTTPException(429, "the queue is full: try again shortly", {"Retry-After": str(_RETRY_SECONDS)})

    def submit(self, work: Callable[[OnProgress, threading.Event], Report]) -> QueuedCheck:
        self.refuse_if_full()
        self._jobs.append(QueuedCheck(work, self._worker))
        return self._jobs[-1]

    async def follow(
        self, job: QueuedCheck, gone: Callable[[], Awaitable[bool]]
    ) -> AsyncIterator[Waiting | Progress | Report]:
        """Yield each change, then the report. A client that goes away gives up its place."""
        told: Waiting | Progress | None = None
        try:
            while not await gone():
                if self._closed:
                    raise HTTPException(503, "the server is stopping")
                queue = self.pending()
                state = job.progress or (Waiting(queue.index(job)) if job in queue else told)
                if state is not None and state != told:
                    yield (told := state)
                if job not in queue:
                    yield job.result.result()
                    return
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            job.abandon()

    def close(self) -> None:
        """Tell every client that waits, which abandons its check."""
        self._closed = True
