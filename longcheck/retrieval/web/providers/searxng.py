"""SearXNG, at --search-url."""

from typing import Any

from longcheck.errors import CheckError
from longcheck.records import SearchResult
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.providers.base import JsonApi, Query, results_from
from longcheck.retrieval.web.rate_limiter import TransferError
from longcheck.retrieval.web.transfer import HttpRequest


class Searxng(JsonApi):
    name = "searxng"

    def request(self, query: Query) -> HttpRequest:
        # A word that starts with ! : or < is a command to SearXNG, and !! sends the query on to another site.
        words = " ".join(word.lstrip("!:<") for word in query.with_sites.split())
        params = {"q": words, "format": "json", "language": query.language}
        return HttpRequest(self.endpoint(), params=params, patience=limits.SEARXNG_PATIENCE)

    def results(self, answer: Any, query: Query) -> list[SearchResult]:
        results = results_from(answer["results"], url="url", snippet="content")
        if not results and answer.get("unresponsive_engines"):
            raise TransferError("engines_down", "it found nothing, and some of its engines did not answer")
        return results

    async def search(self, query: Query) -> list[SearchResult]:
        try:
            return await super().search(query)
        except CheckError as error:
            if "HTTP 403" in error.message:
                raise CheckError(error.code, f"{error} (is json among search.formats in its settings.yml?)") from None
            raise
