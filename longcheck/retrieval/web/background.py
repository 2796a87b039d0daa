"""The thread on which all web traffic runs, beside inference.

Only asyncio can drop a request at any moment, which a total deadline and a prompt Ctrl-C both need.
"""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()


def start(work: Coroutine[Any, Any, T]) -> Future[T]:
    with _starting:
        loop = _loop_of(os.getpid())
    return asyncio.run_coroutine_threadsafe(work, loop)


async def in_thread(call: Callable[[], T]) -> T:
    """Like asyncio.to_thread, but a call that hangs cannot keep the process from exiting."""
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(call())
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


@cache
def _loop_of(process: int) -> asyncio.AbstractEventLoop:
    """One loop a process: a forked child does not inherit the thread."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="longcheck-web", daemon=True).start()
    return loop
