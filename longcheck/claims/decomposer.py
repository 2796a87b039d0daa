"""What turns a document into claims."""

from collections.abc import Callable
from typing import Protocol

from longcheck.records import Document, Extraction


class Decomposer(Protocol):
    def extract(self, document: Document, question: str = "", is_late: Callable[[], bool] = bool) -> Extraction:
        """Find the claims of a text that answers `question`. All other prose is listed as skipped.

        Once it `is_late`, the remaining sentences are left whole, with no model run on them.
        """
