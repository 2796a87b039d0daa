"""Web search: the providers in fall-back order, behind the cache."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import TypeAdapter

from longcheck.cache import Cache
from longcheck.errors import CheckError
from longcheck.records import SearchResult
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.providers.base import JsonApi, Provider, Query, SearchBackend
from longcheck.retrieval.web.providers.brave import Brave
from longcheck.retrieval.web.providers.custom import Custom
from longcheck.retrieval.web.providers.ddgs import Ddgs
from longcheck.retrieval.web.providers.searxng import Searxng
from longcheck.retrieval.web.providers.serper import Serper
from longcheck.retrieval.web.providers.tavily import Tavily
from longcheck.retrieval.web.providers.wikipedia import Wikipedia
from longcheck.retrieval.web.rate_limiter import RateLimiter
from longcheck.settings import Settings
from longcheck.text.language import language_of
from longcheck.text.terms import terms

_APIS: dict[str, type[JsonApi]] = {
    "wikipedia": Wikipedia,
    "searxng": Searxng,
    "serper": Serper,
    "brave": Brave,
    "tavily": Tavily,
}
_RESULTS = TypeAdapter(list[SearchResult])


def backends_for(settings: Settings, provider: Provider | None) -> list[SearchBackend]:
    """A provider object comes first, and only providers that were named stand behind it."""
    names = list(dict.fromkeys(settings.providers)) if settings.search or provider is None else []
    addressed = "searxng" if "searxng" in names else next((name for name in settings.search if name in _APIS), None)
    backends: list[SearchBackend] = [] if provider is None else [Custom(provider)]
    for name in names:
        backends.append(_APIS[name](settings.search_url if name == addressed else None) if name in _APIS else Ddgs())
    return backends


@dataclass(frozen=True)
class Answer:
    results: list[SearchResult]
    warning: str | None = None


class Chain:
    def __init__(self, backends: Sequence[SearchBackend], cache: Cache, sites: Sites) -> None:
        if not cache.offline:
            for backend in backends:
                backend.check_ready()
        self._limiters = {backend: RateLimiter(backend.rate_limit, gives_up=True) for backend in backends}
        self._cache = cache
        self._sites = sites

    async def search(self, text: str) -> Answer:
        """Raises CheckError, naming each provider's fault, when none could answer."""
        query = Query(_shortened(text), language_of(text), self._sites)
        for backend in self._limiters:
            if backend.identity and (stored := self._cache.get("search", _key(backend, query))):
                return Answer(_RESULTS.validate_json(stored))
        if self._cache.offline:
            raise CheckError("offline", "this search is not in the cache, and --offline allows no request")
        return await self._ask_in_turn(query)

    async def _ask_in_turn(self, query: Query) -> Answer:
        codes: list[str] = []
        faults: list[str] = []
        for backend, limiter in self._limiters.items():
            try:
                results = await limiter.call(partial(backend.search, query), backend.attempts)
            except CheckError as error:
                codes.append(error.code)
                faults.append(f"{backend.name}: {error}")
                continue
            if faults and not any(self._sites.allow(result.url) for result in results):
                # The provider that failed might have found something, so this is not "no evidence".
                faults.append(f"{backend.name}: it found nothing")
                continue
            if backend.identity:
                self._cache.put("search", _key(backend, query), _RESULTS.dump_json(results).decode())
            return Answer(results, f"searched {backend.name} instead of {'; '.join(faults)}" if faults else None)
        raise CheckError(codes[0], f"the search failed ({'; '.join(faults)})")


def _shortened(text: str) -> str:
    """Search engines cut a long query short, or crawl on its small words."""
    words = text.split()
    return text if len(words) <= limits.QUERY_WORDS else " ".join(filter(terms, words)) or text


def _key(backend: SearchBackend, query: Query) -> str:
    return json.dumps(["results-1", backend.identity, query.text, query.language, vars(query.sites)])
