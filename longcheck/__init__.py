"""Check long text for factual errors.

The names in `__all__` are the public Python interface; submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from longcheck.checker import Checker, check
    from longcheck.errors import CheckError, InputError, LongcheckError
    from longcheck.records import Page, Report, SearchResult

__all__ = ["CheckError", "Checker", "InputError", "LongcheckError", "Page", "Report", "SearchResult", "check"]

_HOMES = {
    "checker": ("Checker", "check"),
    "errors": ("CheckError", "InputError", "LongcheckError"),
    "records": ("Page", "Report", "SearchResult"),
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `longcheck --help` loads none of them.
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"longcheck.{module}"), name)
    raise AttributeError(f"module 'longcheck' has no attribute {name!r}")
