"""Serper, which gives Google's results."""

from typing import Any

from longcheck.records import SearchResult
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.providers.base import JsonApi, Query, results_from
from longcheck.retrieval.web.rate_limiter import RateLimit
from longcheck.retrieval.web.transfer import HttpRequest

_GOOGLE_CODES = {"zh": "zh-cn", "he": "iw"}


class Serper(JsonApi):
    name = "serper"
    home = "https://google.serper.dev"
    key_variable = "SERPER_API_KEY"
    rate_limit = RateLimit(5, 1)

    def request(self, query: Query) -> HttpRequest:
        language = _GOOGLE_CODES.get(query.language, query.language)
        body = {"q": query.with_sites, "hl": language, "num": limits.RESULTS_PER_SEARCH}
        return HttpRequest(self.endpoint(), headers={"X-API-KEY": self.key}, json=body)

    def results(self, answer: Any, query: Query) -> list[SearchResult]:
        return results_from(answer["organic"], url="link", snippet="snippet")
