"""Leaving a dead server alone for a while, so that it does not cost each of a thousand claims a timeout."""


class CircuitBreaker:
    """Times are on time.monotonic(). After a rest, one more failure opens it again."""

    def __init__(self, failures: int, rest_seconds: float) -> None:
        """It opens at this many `failures` in a row."""
        self._limit = failures
        self._rest_seconds = rest_seconds
        self._failures = 0
        self._open_until = 0.0

    def is_open(self, now: float) -> bool:
        return now < self._open_until

    def record_failure(self, now: float, *, rest_seconds: float | None = None) -> bool:
        """Gives whether this failure starts a rest. With `rest_seconds` it does so alone, and for that long."""
        self._failures += 1
        if opens := rest_seconds is not None or self._failures >= self._limit:
            self._open_until = max(self._open_until, now + (rest_seconds or self._rest_seconds))
        return opens

    def record_success(self) -> None:
        self._failures = 0

    def reset(self) -> None:
        """Unlike a success, this also ends a rest."""
        self._failures, self._open_until = 0, 0.0
