"""Brave's Web Search API."""

from typing import Any

from longcheck.records import SearchResult
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.providers.base import JsonApi, Query, results_from, without_markup
from longcheck.retrieval.web.rate_limiter import RateLimit
from longcheck.retrieval.web.transfer import HttpRequest

# Brave refuses a language that is not on its list, and a query of over 50 words or 400 characters.
_LANGUAGES = {"zh": "zh-hans", "ja": "jp", "pt": "pt-br", "no": "nb"} | {
    code: code
    for code in "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl "
    "ro ru sk sl sr sv ta te th tr uk vi".split()
}


class Brave(JsonApi):
    name = "brave"
    home = "https://api.search.brave.com"
    path = "/res/v1/web/search"
    key_variable = "BRAVE_API_KEY"
    rate_limit = RateLimit(1, 1.1)

    def request(self, query: Query) -> HttpRequest:
        words = " ".join(query.with_sites.split()[:50])[:400]
        params: dict[str, str | int] = {"q": words, "count": limits.RESULTS_PER_SEARCH, "result_filter": "web"}
        if query.language in _LANGUAGES:
            params["search_lang"] = _LANGUAGES[query.language]
        return HttpRequest(self.endpoint(), params, {"X-Subscription-Token": self.key, "Accept": "application/json"})

    def results(self, answer: Any, query: Query) -> list[SearchResult]:
        if answer.get("type") == "search" and not answer.get("web"):
            return []
        return [
            SearchResult(url=result.url, title=without_markup(result.title), snippet=without_markup(result.snippet))
            for result in results_from(answer["web"]["results"], url="url", snippet="description")
        ]
