"""What turns a document into claims."""

from typing import Protocol

from longcheck.records import Document, Extraction


class Decomposer(Protocol):
    def extract(self, document: Document, question: str = "") -> Extraction:
        """Find the claims of a text that answers `question`. All other prose is listed as skipped."""
