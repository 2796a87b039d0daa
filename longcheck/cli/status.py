"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    UNDER_BAR = 1
    BAD_INPUT = 2
    INCOMPLETE = 3
    BUG = 4
    INTERRUPTED = 130
