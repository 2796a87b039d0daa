"""The line of checks. They run one at a time, in order of arrival, so no client's report depends on another's."""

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


class Ticket:
    def __init__(self, work: Callable[[OnProgress], Report], worker: ThreadPoolExecutor) -> None:
        self.progress: Progress | None = None
        self._abandoned = threading.Event()
        self.result: Future[Report] = worker.submit(work, self._note)

    def abandon(self) -> None:
        self._abandoned.set()
        self.result.cancel()

    def _note(self, claims: Sequence[CheckedClaim], total: int) -> None:
        if self._abandoned.is_set():
            raise _AbandonedError
        self.progress = Progress(tuple(claims), total)


class Line:
    """Used from the event loop's thread alone, so it needs no lock."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._worker = ThreadPoolExecutor(1, "check")
        self._tickets: list[Ticket] = []
        self._closed = False

    def pending(self) -> list[Ticket]:
        self._tickets = [ticket for ticket in self._tickets if not ticket.result.done()]
        return self._tickets

    def refuse_if_full(self) -> None:
        if len(self.pending()) > self._places:
            raise HTTPException(429, "the queue is full: try again shortly", {"Retry-After": str(_RETRY_SECONDS)})

    def join(self, work: Callable[[OnProgress], Report]) -> Ticket:
        self.refuse_if_full()
        self._tickets.append(Ticket(work, self._worker))
        return self._tickets[-1]

    async def follow(
        self, ticket: Ticket, gone: Callable[[], Awaitable[bool]]
    ) -> AsyncIterator[Waiting | Progress | Report]:
        """Yield each change, then the report. A client that goes away gives up its place."""
        told: Waiting | Progress | None = None
        try:
            while not await gone():
                if self._closed:
                    raise HTTPException(503, "the server is stopping")
                line = self.pending()
                state = ticket.progress or (Waiting(line.index(ticket)) if ticket in line else told)
                if state is not None and state != told:
                    yield (told := state)
                if ticket not in line:
                    yield ticket.result.result()
                    return
                await asyncio.sleep(_POLL_SECONDS)
        finally:
            ticket.abandon()

    def close(self) -> None:
        """Tell every client that waits, which abandons its check."""
        self._closed = True
