"""Pages from the web or the cache."""

import asyncio
import base64
import json
import threading
from functools import lru_cache

from longcheck.cache import Cache
from longcheck.documents.pages import page_from_bytes
from longcheck.errors import CheckError, InputError
from longcheck.records import ParsedPage, Record
from longcheck.search import limits
from longcheck.search.addresses import Sites, host_of
from longcheck.search.background import in_thread
from longcheck.search.manners import Gate
from longcheck.search.transfer import Reach, Reply, Request, transfer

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
        self._reach = Reach(private=allow_private, sites=sites)
        self._gate_of = lru_cache(maxsize=4096)(lambda host: Gate())
        self._seats = asyncio.Semaphore(limits.REQUESTS_AT_ONCE)
        self._turn_to_parse = asyncio.Lock()

    async def page(self, url: str) -> ParsedPage:
        """A page that a document, a search or another page named. Raises CheckError."""
        # What --allow-private fetched is stored apart, so that no other run is shown it.
        key = f"parsed-1 {'anywhere' if self._reach.private else 'public'} {url}"
        if stored := self._cache.get("page", key):
            fetched = _Fetched.model_validate_json(stored)
        else:
            fetched = await self._read(await self._get(url, self._reach))
            self._cache.put("page", key, fetched.model_dump_json(exclude_defaults=True))
        if fetched.page is None:
            raise CheckError("unreadable", fetched.problem)
        if not self._reach.sites.allow(fetched.page.url):
            raise CheckError("excluded", "its site is ruled out by --include-domain or --exclude-domain")
        return fetched.page

    async def given(self, url: str) -> Reply:
        """A URL that the user typed. Like a file it is read as it is now, and it is stored only for --offline."""
        key = f"given-1 {self._reach.private} {url}"
        if self._cache.offline and (stored := self._cache.get("page", key)):
            final_url, media_type, body = json.loads(stored)
            return Reply(final_url, media_type, base64.b64decode(body))
        reply = await self._get(url, Reach(private=self._reach.private, typed=True))
        self._cache.put("page", key, json.dumps([reply.url, reply.media_type, base64.b64encode(reply.body).decode()]))
        return reply

    async def _read(self, reply: Reply) -> _Fetched:
        try:
            async with self._turn_to_parse, asyncio.timeout(limits.PARSE_SECONDS):
                return await in_thread(lambda: _parse(reply))
        except TimeoutError:
            raise CheckError("timeout", "it took too long to read") from None
        except Exception as error:  # one strange page must not end a whole run
            raise CheckError("unreadable", f"reading it failed ({type(error).__name__})") from error

    async def _get(self, url: str, reach: Reach) -> Reply:
        if self._cache.offline:
            raise CheckError("offline", "it is not in the cache, and --offline allows no request")

        async def attempt() -> Reply:
            async with self._seats:
                return await transfer(Request(url), reach, large=reach.typed)

        return await self._gate_of(host_of(url)).call(attempt, limits.PAGE_ATTEMPTS, _COSTLY_FAULTS)


def _parse(reply: Reply) -> _Fetched:
    try:
        with _one_parser:
            page = page_from_bytes(reply.body, url=reply.url, media_type=reply.media_type)
    except InputError as error:
        return _Fetched(problem=str(error).removeprefix(f"cannot read {reply.url}: "))
    return _Fetched(page=page if page.paragraphs else None)
