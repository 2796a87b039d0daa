"""What a search provider is."""

import html
import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol
from urllib.parse import urlsplit

from longcheck.documents.decoding import well_formed
from longcheck.errors import CheckError, InputError
from longcheck.records import SearchResult
from longcheck.records.feedback import shortened
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.rate_limiter import RateLimit, TransferError
from longcheck.retrieval.web.transfer import HttpRequest, StatusError, UrlPolicy, transfer
from longcheck.text.urls import ascii_host_of, is_web_url, without_password

_ABOUT_THE_ACCOUNT = re.compile(r"subscription token|api key|credits", re.IGNORECASE)
_LONGEST_EXPLANATION = 200


class Provider(Protocol):
    """A search of your own, for `Checker(provider=...)`. Several threads may call it at once.

    Give it a `cache_key` string, and its answers are cached under that name.
    """

    def search(self, query: str, language: str) -> Sequence[SearchResult]:
        """The best results first. `language` is an ISO 639-1 code. Raise if the search could not be made."""


@dataclass(frozen=True)
class Query:
    text: str
    language: str
    sites: Sites

    @property
    def with_sites(self) -> str:
        """With the operators that narrow a general search engine. Results are filtered afterwards all the same."""
        wanted = " OR ".join(f"site:{domain}" for domain in self.sites.included)
        return f"{self.text} {wanted}".strip()


class SearchBackend(ABC):
    """A provider as the fall-back chain sees it."""

    name: str
    identity: str | None
    """What its answers are cached under; None if they are not."""
    rate_limit = RateLimit()
    attempts = limits.SEARCH_ATTEMPTS

    def check_ready(self) -> None:  # noqa: B027 - most need nothing
        """Raise InputError if something that it needs is missing."""

    @abstractmethod
    async def search(self, query: Query) -> list[SearchResult]:
        """One attempt. An empty list means that the search worked and found nothing; all else is a CheckError."""


class JsonApi(SearchBackend):
    """A service that answers one HTTP request with JSON."""

    home: ClassVar[str] = ""
    path: ClassVar[str] = "/search"
    key_variable: ClassVar[str | None] = None

    def __init__(self, url: str | None = None) -> None:
        if url and not (is_web_url(url) and ascii_host_of(url)):
            raise InputError("--search-url must be a whole address, such as http://localhost:8888")
        self._url = url
        self.identity = f"{self.name} {without_password(url or '')}"

    @abstractmethod
    def request(self, query: Query) -> HttpRequest: ...

    @abstractmethod
    def results(self, answer: Any, query: Query) -> list[SearchResult]: ...

    async def search(self, query: Query) -> list[SearchResult]:
        try:
            response = await transfer(self.request(query), UrlPolicy(typed=True))
        except StatusError as error:
            raise self._explained(error) from None
        try:
            return self.results(json.loads(response.body), query)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise TransferError("bad_reply", "its answer is not a list of search results") from None

    def _explained(self, error: StatusError) -> CheckError:
        """With the service's own words. Brave refuses a key with status 422, and Serper spent credit with 400."""
        try:
            words = _explanation(json.loads(error.body))
        except (ValueError, RecursionError):
            words = ""
        if not words:
            return error
        words = shortened(_text(words.replace(self.key, "[key]") if self.key else words), _LONGEST_EXPLANATION)
        return CheckError("blocked" if _ABOUT_THE_ACCOUNT.search(words) else error.code, f"{error}: {words}")

    def check_ready(self) -> None:
        if self.key_variable and not re.fullmatch(r"[!-~]+", self.key):
            raise InputError(f"--search {self.name} needs its key in the environment variable {self.key_variable}")

    @property
    def key(self) -> str:
        return os.environ.get(self.key_variable or "", "").strip()

    def endpoint(self, home: str = "") -> str:
        """--search-url may be the service's root or the endpoint itself."""
        parts = urlsplit(self._url or home or self.home)
        return parts._replace(path=parts.path.rstrip("/").removesuffix(self.path) + self.path).geturl()


def results_from(rows: Sequence[Any], *, url: str, snippet: str) -> list[SearchResult]:
    """Read the usual list of objects. A row with no address is passed over, but a list of only such is no answer."""
    results = [
        SearchResult(url=_text(row[url]), title=_text(row.get("title")), snippet=_text(row.get(snippet)))
        for row in rows
        if row.get(url)
    ]
    if not isinstance(rows, list) or (rows and not results):
        raise ValueError("no result has an address")
    return results


def _explanation(answer: object) -> str:
    if isinstance(answer, dict):
        return next(filter(None, (_explanation(answer.get(name)) for name in ("detail", "message", "error"))), "")
    return answer if isinstance(answer, str) else ""


def without_markup(marked: str) -> str:
    """Some services send snippets as HTML, with the query's words highlighted."""
    return html.unescape(re.sub(r"</?[a-z][^<>]*>", "", marked))


def _text(value: object) -> str:
    # An engine that cuts a snippet short may cut an emoji in two, and half of one cannot be stored.
    return well_formed(str(value or ""))
