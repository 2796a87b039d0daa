"""Tavily. Its `answer` is written by a model, so it is neither asked for nor read."""

from typing import Any

from longcheck.records import SearchResult
from longcheck.search import limits
from longcheck.search.manners import Pace
from longcheck.search.providers.base import JsonApi, Query, results_from
from longcheck.search.transfer import Request


class Tavily(JsonApi):
    name = "tavily"
    home = "https://api.tavily.com"
    key_variable = "TAVILY_API_KEY"
    pace = Pace(100, 60)

    def request(self, query: Query) -> Request:
        body = {
            "query": query.text[:400],
            "max_results": limits.RESULTS_PER_SEARCH,
            "include_answer": False,
            "include_domains": query.sites.included,
            "exclude_domains": query.sites.excluded,
        }
        return Request(self.endpoint(), headers={"Authorization": f"Bearer {self.key}"}, json=body)

    def results(self, answer: Any, query: Query) -> list[SearchResult]:
        return results_from(answer["results"], url="url", snippet="content")
