"""What a verifier may ask of the places where evidence lies."""

from collections.abc import Sequence
from typing import Protocol

from longcheck.errors import CheckError
from longcheck.records import Passage, Usage
from longcheck.retrieval.own import OwnPages


class Retriever(Protocol):
    """One document's view of the sources and the web. It remembers the pages read for that document, and no other."""

    @property
    def usage(self) -> Usage:
        """The searches made and pages read so far."""

    @property
    def warnings(self) -> tuple[str, ...]:
        """What went wrong without failing a claim, such as a provider given up for the next."""

    @property
    def can_search(self) -> bool:
        """Whether there is any place to look. A row's empty `contexts` is a place, with nothing in it."""

    @property
    def own(self) -> OwnPages:
        """The contexts and sources alone. Looking into them counts as no search."""

    def recall(self, query: str, limit: int) -> list[Passage]:
        """With the web on, the best passages that need no search: own pages, and those read for this document."""

    def prefetch(self, queries: Sequence[str] = (), urls: Sequence[str] = ()) -> None:
        """Start what `search` and `open` will soon be asked for, to overlap with inference. It changes no result."""

    def search(self, queries: Sequence[str], limit: int) -> list[list[Passage] | CheckError]:
        """Run one search per query, concurrently, and give each one's best passages or why it failed."""

    def unread(self, queries: Sequence[str]) -> CheckError | None:
        """If these searches found web pages and not one of them could be read, why."""

    def cited(self, urls: Sequence[str], query: str) -> dict[str, Passage]:
        """The best passage for the query in each linked page that is at hand, or can be fetched within the budget."""

    def open(self, url: str, query: str, limit: int) -> list[Passage]:
        """The best passages in the one page that the checked text cites. Raises CheckError if it cannot be had."""
