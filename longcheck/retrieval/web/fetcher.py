"""Pages from the web or the cache."""

import asyncio
import base64
import json
import threading
from dataclasses import replace
from functools import lru_cache

from longcheck.cache import Cache
from longcheck.documents.pages import page_from_bytes
from longcheck.errors import CheckError, InputError
from longcheck.records import ParsedPage, Record
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.background import in_thread
from longcheck.retrieval.web.barriers import barrier_in
from longcheck.retrieval.web.rate_limiter import RateLimiter
from longcheck.retrieval.web.robots import Robots
from longcheck.retrieval.web.transfer import HttpRequest, HttpResponse, UrlPolicy, transfer
from longcheck.text.urls import ascii_host_of

# Meeting these again takes long, and the page's snippet can stand in.
_COSTLY_FAULTS = ("timeout", "too_large")
# The HTML and PDF parsers are not safe under threads, and gain nothing from them.
_one_parser = threading.Lock()


class _Fetched(Record):
    """What a server delivered. That it holds nothing to read is an answer too, and is stored."""

    page: ParsedPage | None = None
    problem: str = "it holds no text"


class Fetcher:
    def __init__(self, cache: Cache, sites: Sites, *, allow_private: bool) -> None:
        self._cache = cache
        self._policy = UrlPolicy(private=allow_private, sites=sites)
        self._policy_for_found = replace(self._policy, permit=Robots(cache, self._policy).permit)
        self._limiter_of = lru_cache(maxsize=4096)(lambda host: RateLimiter())
        self._slots = asyncio.Semaphore(limits.REQUESTS_AT_ONCE)
        self._turn_to_parse = asyncio.Lock()

    async def page(self, url: str, *, cited: bool) -> ParsedPage:
        """Raises CheckError. robots.txt is obeyed, unless the checked text itself has `cited` the page."""
        # What --allow-private fetched is stored apart, so that no other run is shown it.
        key = f"parsed-1 {'anywhere' if self._policy.private else 'public'} {url}"
        stored = self._cache.get("page", key)
        # Release 0.2.0 stored barriers as pages.
        if not stored or barrier_in((fetched := _Fetched.model_validate_json(stored)).page):
            fetched = await self._read(await self._get(url, self._policy if cited else self._policy_for_found))
            self._cache.put("page", key, fetched.model_dump_json(exclude_defaults=True))
        if fetched.page is None:
            raise CheckError("unreadable", fetched.problem)
        if not self._policy.sites.allow(fetched.page.url):
            raise CheckError("excluded", "its site is ruled out by --include-domain or --exclude-domain")
        return fetched.page

    async def given(self, url: str) -> HttpResponse:
        """A URL that the user typed. Like a file it is read as it is now, and it is stored only for --offline."""
        key = f"given-1 {self._policy.private} {url}"
        if self._cache.offline and (stored := self._cache.get("page", key)):
            final_url, media_type, body = json.loads(stored)
            return HttpResponse(final_url, media_type, base64.b64decode(body))
        response = await self._get(url, UrlPolicy(private=self._policy.private, typed=True))
        if "html" in response.media_type.lower() and len(response.body) < limits.BODY_BYTES:
            await self._read(response)  # to refuse a barrier
        self._cache.put(
            "page", key, json.dumps([response.url, response.media_type, base64.b64encode(response.body).decode()])
        )
        return response

    async def _read(self, response: HttpResponse) -> _Fetched:
        try:
            async with self._turn_to_parse, asyncio.timeout(limits.PARSE_SECONDS):
                fetched = await in_thread(lambda: _parse(response))
        except TimeoutError:
            raise CheckError("timeout", "it took too long to read") from None
        except Exception as error:  # one strange page must not end a whole run
            raise CheckError("unreadable", f"reading it failed ({type(error).__name__})") from error
        if barrier := barrier_in(fetched.page, response.body):
            raise barrier
        return fetched

    async def _get(self, url: str, policy: UrlPolicy) -> HttpResponse:
        if self._cache.offline:
            raise CheckError("offline", "it is not in the cache, and --offline allows no request")

        async def attempt() -> HttpResponse:
            async with self._slots:
                return await transfer(HttpRequest(url), policy, large=policy.typed)

        return await self._limiter_of(ascii_host_of(url)).call(attempt, limits.PAGE_ATTEMPTS, _COSTLY_FAULTS)


def _parse(response: HttpResponse) -> _Fetched:
    try:
        with _one_parser:
            page = page_from_bytes(response.body, url=response.url, media_type=response.media_type)
    except InputError as error:
        return _Fetched(problem=str(error).removeprefix(f"cannot read {response.url}: "))
    return _Fetched(page=page if page.paragraphs else None)
