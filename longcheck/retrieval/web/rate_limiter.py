"""How often, how many at once and how many times a server is asked."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Container
from dataclasses import dataclass
from typing import TypeVar

from longcheck.errors import CheckError
from longcheck.retrieval.web import limits

T = TypeVar("T")


class TransferError(CheckError):
    """A fault that another attempt may not meet."""

    def __init__(self, code: str, message: str, pause: float = 0.0) -> None:
        super().__init__(code, message)
        self.pause = pause
        """The server's Retry-After, in seconds."""


@dataclass(frozen=True)
class RateLimit:
    """At most `requests` in any stretch of `seconds`."""

    requests: int = 1
    seconds: float = 0.0


class RateLimiter:
    """The way to one server, which all requests to it share."""

    def __init__(self, rate_limit: RateLimit | None = None, *, gives_up: bool = False) -> None:
        self._limit = rate_limit or RateLimit()
        self._gives_up = gives_up
        self._slots = asyncio.Semaphore(limits.REQUESTS_PER_HOST)
        self._starts: deque[float] = deque(maxlen=self._limit.requests)
        self._paused_until = 0.0
        self._closed_until = 0.0
        self._closed_by = ("", "")
        self._failures = 0

    async def call(self, attempt: Callable[[], Awaitable[T]], attempts: int, costly: Container[str] = ()) -> T:
        """Try until it works. Faults whose code is in `costly` get no third attempt."""
        for number in range(attempts - 1):
            try:
                return await self._once(attempt)
            except TransferError as error:
                if number and error.code in costly:
                    raise
            await asyncio.sleep(limits.FIRST_PAUSE_SECONDS * 2**number)
        return await self._once(attempt)

    async def _once(self, attempt: Callable[[], Awaitable[T]]) -> T:
        async with self._slots:
            await self._wait_for_turn()
            try:
                outcome = await attempt()
            except CheckError as error:
                self._note(error)
                raise
            self._failures = 0
            return outcome

    async def _wait_for_turn(self) -> None:
        while (now := time.monotonic()) >= self._closed_until:
            paced = self._starts[0] + self._limit.seconds if len(self._starts) == self._limit.requests else now
            if (wait := max(paced, self._paused_until) - now) <= 0:
                self._starts.append(now)
                return
            await asyncio.sleep(min(wait, 1))  # the gate may close meanwhile
        raise CheckError(*self._closed_by)

    def _note(self, error: CheckError) -> None:
        self._failures += 1
        pause = min(error.pause, 86_400) if isinstance(error, TransferError) else 0
        if pause > limits.RETRY_AFTER_SECONDS:
            self._close(pause, error.code, f"{error}, and asked to be left alone for {math.ceil(pause)} s")
            return
        self._paused_until = max(self._paused_until, time.monotonic() + pause)
        if self._gives_up and (self._failures >= limits.FAILURES_BEFORE_REST or error.code == "blocked"):
            self._close(limits.REST_SECONDS, error.code, error.message)

    def _close(self, seconds: float, code: str, message: str) -> None:
        self._closed_until = max(self._closed_until, time.monotonic() + seconds)
        self._closed_by = (code, message)
