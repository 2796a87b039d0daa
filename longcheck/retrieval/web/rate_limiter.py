"""How often, how many at once and how many times a server is asked."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Container
from dataclasses import dataclass
from typing import TypeVar

from longcheck.circuit_breaker import CircuitBreaker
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
    """All requests to one server share one."""

    def __init__(self, rate_limit: RateLimit | None = None, *, gives_up: bool = False) -> None:
        self._limit = rate_limit or RateLimit()
        self._gives_up = gives_up
        self._slots = asyncio.Semaphore(limits.REQUESTS_PER_HOST)
        self._starts: deque[float] = deque(maxlen=self._limit.requests)
        self._paused_until = 0.0
        self._breaker = CircuitBreaker(limits.FAILURES_BEFORE_REST, limits.REST_SECONDS)
        self._refusal = ("", "")
        """The code and message that calls get while the breaker is open."""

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
            self._breaker.record_success()
            return outcome

    async def _wait_for_turn(self) -> None:
        while not self._breaker.is_open(now := time.monotonic()):
            paced = self._starts[0] + self._limit.seconds if len(self._starts) == self._limit.requests else now
            if (wait := max(paced, self._paused_until) - now) <= 0:
                self._starts.append(now)
                return
            await asyncio.sleep(min(wait, 1))  # the breaker may open meanwhile
        raise CheckError(*self._refusal)

    def _note(self, error: CheckError) -> None:
        now = time.monotonic()
        pause = min(error.pause, 86_400) if isinstance(error, TransferError) else 0
        if pause > limits.RETRY_AFTER_SECONDS:
            self._breaker.record_failure(now, rest_seconds=pause)
            self._refusal = (error.code, f"{error}, and asked to be left alone for {math.ceil(pause)} s")
            return
        self._paused_until = max(self._paused_until, now + pause)
        rest = limits.REST_SECONDS if error.code == "blocked" else None
        if self._gives_up and self._breaker.record_failure(now, rest_seconds=rest):
            self._refusal = (error.code, error.message)
