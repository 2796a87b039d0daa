"""Notices and progress, on standard error."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from longcheck.errors import InputError
from longcheck.files import write_text

_SECONDS_BETWEEN_LOG_LINES = 10


def tell(message: str) -> None:
    """Print one line. It may quote untrusted text, so control characters become spaces."""
    with suppress(InputError):  # there is nowhere left to say so
        say(["longcheck: " + "".join(c if c.isprintable() else " " for c in message)], to_stderr=True)


def say(lines: Iterable[str], *, to_stderr: bool = False) -> None:
    write_text("".join(f"{line}\n" for line in lines), to_stderr=to_stderr)


@contextmanager
def progress(unit: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function of (done, total) that moves a bar in a terminal, and writes a line now and then in a log."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    columns = (unit, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, speed_estimate_period=300)
    task = bar.add_task(unit, total=None)
    last_line = time.monotonic()

    def advance(done: int, total: int) -> None:
        nonlocal last_line
        bar.update(task, completed=done, total=total)
        if not console.is_terminal and (done == total or time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES):
            last_line, left = time.monotonic(), bar.tasks[0].time_remaining
            tell(f"{done}/{total} {unit}" + (f", about {left:.0f} s left" if left else ""))

    if console.is_terminal:
        with bar:
            yield advance
    else:
        yield advance
