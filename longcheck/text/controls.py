"""Terminal escapes, which act on whoever prints a file that holds them."""

import re

_ESCAPES = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def without_escapes(text: str) -> str:
    """Tabs and line ends stay. Other controls become spaces, so that no two numbers run together."""
    return _ESCAPES.sub(lambda found: " " * (len(found[0]) == 1), text)
