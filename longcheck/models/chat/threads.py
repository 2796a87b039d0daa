"""Many requests at once. A ThreadPoolExecutor would make Ctrl-C and a wrong key wait for every reply under way."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, as_completed
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    """The results in the items' order. The first error is raised at once, and no more work starts."""
    outcomes: list[Future[Result]] = [Future() for _ in items]
    waiting = deque(zip(items, outcomes, strict=True))

    def drain() -> None:
        while True:
            try:
                item, outcome = waiting.popleft()
            except IndexError:
                return
            try:
                outcome.set_result(work(item))
            except BaseException as error:
                waiting.clear()
                outcome.set_exception(error)

    try:
        for _ in range(min(threads, len(items))):
            threading.Thread(target=drain, daemon=True).start()
        for outcome in as_completed(outcomes):
            outcome.result()
        return [outcome.result() for outcome in outcomes]
    finally:
        waiting.clear()
