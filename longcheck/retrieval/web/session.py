"""One document's web traffic: each search and page is asked for once, in the background, before a deadline."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from longcheck.errors import CheckError
from longcheck.records import ParsedPage, SearchResult
from longcheck.retrieval.web import background, limits
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.chain import Chain
from longcheck.retrieval.web.fetcher import Fetcher
from longcheck.text.urls import is_web_url, without_fragment

T = TypeVar("T")


@dataclass(frozen=True)
class SearchPages:
    """A search's first results, each with its page or the reason why that could not be had."""

    pages: list[tuple[SearchResult, ParsedPage | CheckError]]
    warning: str | None


class WebSession:
    def __init__(self, chain: Chain | None, fetcher: Fetcher, sites: Sites, deadline: float | None) -> None:
        self.can_search = chain is not None
        self.sites = sites
        self._chain = chain
        self._fetcher = fetcher
        self._deadline = deadline
        self._searches: dict[str, Future[SearchPages | CheckError]] = {}
        self._pages: dict[tuple[str, bool], asyncio.Task[ParsedPage | CheckError]] = {}

    def search(self, query: str) -> Future[SearchPages | CheckError]:
        if query not in self._searches:
            self._searches[query] = background.start(self._in_time(self._search(query)))
        return self._searches[query]

    def page(self, url: str, *, cited: bool) -> Future[ParsedPage | CheckError]:
        """`cited` means by the checked text, and not by a page that a search led to."""
        return background.start(self._page(url, cited))

    async def _search(self, query: str) -> SearchPages:
        assert self._chain
        answer = await self._chain.search(query)
        usable: dict[str, SearchResult] = {}
        for result in answer.results:
            if is_web_url(result.url) and self.sites.allow(result.url):
                usable.setdefault(without_fragment(result.url), result)
        urls = list(usable)[: limits.PAGES_PER_SEARCH]
        pages = await asyncio.gather(*map(self._page, urls))
        return SearchPages([(usable[url], page) for url, page in zip(urls, pages, strict=True)], answer.warning)

    async def _page(self, url: str, cited: bool = False) -> ParsedPage | CheckError:
        if (url, cited) not in self._pages:
            work = self._fetch(url, cited, self._pages.get((url, not cited)))
            self._pages[url, cited] = asyncio.create_task(self._in_time(work))
        return await asyncio.shield(self._pages[url, cited])

    async def _fetch(self, url: str, cited: bool, earlier: asyncio.Task[ParsedPage | CheckError] | None) -> ParsedPage:
        """A page that is both cited and found is fetched once, unless robots.txt was in the way."""
        if earlier and isinstance(page := await asyncio.shield(earlier), ParsedPage):
            return page
        return await self._fetcher.page(url, cited=cited)

    async def _in_time(self, work: Coroutine[Any, Any, T]) -> T | CheckError:
        try:
            async with asyncio.timeout_at(self._deadline):
                await asyncio.sleep(0)  # past the deadline, this is where it ends
                return await work
        except TimeoutError:
            return CheckError("time_limit", "the time limit was reached")
        except CheckError as error:
            return error
        finally:
            work.close()
