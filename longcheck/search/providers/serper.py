"""Serper, which gives Google's results."""

from typing import Any

from longcheck.records import SearchResult
from longcheck.search import limits
from longcheck.search.manners import Pace
from longcheck.search.providers.base import JsonApi, Query, results_from
from longcheck.search.transfer import Request

_GOOGLE_CODES = {"zh": "zh-cn", "he": "iw"}


class Serper(JsonApi):
    name = "serper"
    home = "https://google.serper.dev"
    key_variable = "SERPER_API_KEY"
    pace = Pace(5, 1)

    def request(self, query: Query) -> Request:
        language = _GOOGLE_CODES.get(query.language, query.language)
        body = {"q": query.with_sites, "hl": language, "num": limits.RESULTS_PER_SEARCH}
        return Request(self.endpoint(), headers={"X-API-KEY": self.key}, json=body)

    def results(self, answer: Any, query: Query) -> list[SearchResult]:
        return results_from(answer["organic"], url="link", snippet="snippet")
