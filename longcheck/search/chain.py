"""Web search: the providers in fall-back order, behind the cache."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import TypeAdapter

from longcheck.cache import Cache
from longcheck.documents.language import language_of
from longcheck.errors import CheckError
from longcheck.records import SearchResult
from longcheck.search import limits
from longcheck.search.addresses import Sites
from longcheck.search.manners import Gate
from longcheck.search.providers.base import Engine, JsonApi, Provider, Query
from longcheck.search.providers.brave import Brave
from longcheck.search.providers.custom import Custom
from longcheck.search.providers.ddgs import Ddgs
from longcheck.search.providers.searxng import Searxng
from longcheck.search.providers.serper import Serper
from longcheck.search.providers.tavily import Tavily
from longcheck.search.providers.wikipedia import Wikipedia
from longcheck.search.terms import terms
from longcheck.settings import Settings

_APIS: dict[str, type[JsonApi]] = {
    "wikipedia": Wikipedia,
    "searxng": Searxng,
    "serper": Serper,
    "brave": Brave,
    "tavily": Tavily,
}
_RESULTS = TypeAdapter(list[SearchResult])


def engines_for(settings: Settings, provider: Provider | None) -> list[Engine]:
    """A provider object comes first, and only providers that were named stand behind it."""
    names = list(dict.fromkeys(settings.providers)) if settings.search or provider is None else []
    addressed = "searxng" if "searxng" in names else next((name for name in settings.search if name in _APIS), None)
    engines: list[Engine] = [] if provider is None else [Custom(provider)]
    for name in names:
        engines.append(_APIS[name](settings.search_url if name == addressed else None) if name in _APIS else Ddgs())
    return engines


@dataclass(frozen=True)
class Answer:
    results: list[SearchResult]
    warning: str | None = None


class Chain:
    def __init__(self, engines: Sequence[Engine], cache: Cache, sites: Sites) -> None:
        if not cache.offline:
            for engine in engines:
                engine.check_ready()
        self._gates = {engine: Gate(engine.pace, gives_up=True) for engine in engines}
        self._cache = cache
        self._sites = sites

    async def search(self, text: str) -> Answer:
        """Raises CheckError, naming each provider's fault, when none could answer."""
        query = Query(_shortened(text), language_of(text), self._sites)
        for engine in self._gates:
            if engine.identity and (stored := self._cache.get("search", _key(engine, query))):
                return Answer(_RESULTS.validate_json(stored))
        if self._cache.offline:
            raise CheckError("offline", "this search is not in the cache, and --offline allows no request")
        return await self._ask_in_turn(query)

    async def _ask_in_turn(self, query: Query) -> Answer:
        codes: list[str] = []
        faults: list[str] = []
        for engine, gate in self._gates.items():
            try:
                results = await gate.call(partial(engine.search, query), engine.attempts)
            except CheckError as error:
                codes.append(error.code)
                faults.append(f"{engine.name}: {error}")
                continue
            if faults and not any(self._sites.allow(result.url) for result in results):
                # The provider that failed might have found something, so this is not "no evidence".
                faults.append(f"{engine.name}: it found nothing")
                continue
            if engine.identity:
                self._cache.put("search", _key(engine, query), _RESULTS.dump_json(results).decode())
            return Answer(results, f"searched {engine.name} instead of {'; '.join(faults)}" if faults else None)
        raise CheckError(codes[0], f"the search failed ({'; '.join(faults)})")


def _shortened(text: str) -> str:
    """Search engines cut a long query short, or crawl on its small words."""
    words = text.split()
    return text if len(words) <= limits.QUERY_WORDS else " ".join(filter(terms, words)) or text


def _key(engine: Engine, query: Query) -> str:
    return json.dumps(["results-1", engine.identity, query.text, query.language, vars(query.sites)])
