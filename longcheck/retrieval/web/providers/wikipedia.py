"""Wikipedia's own search, in the edition of the query's language."""

from typing import Any
from urllib.parse import quote

from longcheck.records import SearchResult
from longcheck.retrieval.web import limits, wikimedia
from longcheck.retrieval.web.providers.base import JsonApi, Query, without_markup
from longcheck.retrieval.web.rate_limiter import RateLimit, TransferError
from longcheck.retrieval.web.transfer import HttpRequest
from longcheck.text.terms import located_terms
from longcheck.text.urls import without_password

_LONGEST_QUERY = 300


class Wikipedia(JsonApi):
    name = "wikipedia"
    path = "/w/api.php"

    def __init__(self, url: str | None = None) -> None:
        super().__init__(url)
        self.rate_limit = RateLimit(200 if wikimedia.contact() else 10, 60)

    def request(self, query: Query) -> HttpRequest:
        # By default every word must match, which few sentences survive. Bare words also leave no operator in.
        words = dict.fromkeys(query.text[start:end].lower() for _, (start, end) in located_terms(query.text))
        text = " OR ".join(words) or query.text
        params: dict[str, str | int] = {
            "action": "query",
            "list": "search",
            "srsearch": text if len(text) <= _LONGEST_QUERY else text[:_LONGEST_QUERY].rsplit(" OR", 1)[0],
            "srlimit": limits.RESULTS_PER_SEARCH,
            "srprop": "snippet",
            "format": "json",
            "formatversion": 2,
        }
        return HttpRequest(self._api(query), params)

    def results(self, answer: Any, query: Query) -> list[SearchResult]:
        if "error" in answer:  # sent with HTTP 200
            raise TransferError("server_error", f"it answered with the error '{answer['error']['code']:.60}'")
        site = without_password(self._api(query)).partition(self.path)[0]
        return [
            SearchResult(
                url=f"{site}/wiki/{quote(row['title'].replace(' ', '_'), safe=';@$!*(),/~:')}",
                title=row["title"],
                snippet=without_markup(row.get("snippet", "")),
            )
            for row in answer["query"]["search"]
        ]

    def _api(self, query: Query) -> str:
        return self.endpoint(f"https://{query.language}.wikipedia.org")
