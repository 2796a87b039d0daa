"""Tavily. Its `answer` is written by a model, so it is neither asked for nor read."""

from typing import Any

from longcheck.records import SearchResult
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.providers.base import JsonApi, Query, results_from
from longcheck.retrieval.web.rate_limiter import RateLimit
from longcheck.retrieval.web.transfer import HttpRequest


class Tavily(JsonApi):
    name = "tavily"
    home = "https://api.tavily.com"
    key_variable = "TAVILY_API_KEY"
    rate_limit = RateLimit(100, 60)

    def request(self, query: Query) -> HttpRequest:
        body = {
            "query": query.text[:400],
            "max_results": limits.RESULTS_PER_SEARCH,
            "include_answer": False,
            "include_domains": query.sites.included,
            "exclude_domains": query.sites.excluded,
        }
        return HttpRequest(self.endpoint(), headers={"Authorization": f"Bearer {self.key}"}, json=body)

    def results(self, answer: Any, query: Query) -> list[SearchResult]:
        return results_from(answer["results"], url="url", snippet="content")
