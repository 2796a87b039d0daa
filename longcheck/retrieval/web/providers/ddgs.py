"""The ddgs library, which reads the result pages of public search engines and needs no key."""

import asyncio
from urllib.parse import quote

from longcheck.errors import CheckError
from longcheck.records import SearchResult
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.background import in_thread
from longcheck.retrieval.web.providers.base import Query, SearchBackend, results_from
from longcheck.retrieval.web.rate_limiter import RateLimit, TransferError

# Named, since "auto" asks Grokipedia, which a model wrote. Each release of ddgs disables some of them.
_BACKENDS = ("duckduckgo", "brave", "startpage", "mojeek", "yahoo", "bing", "google")
# A region is country-language, and these languages do not share their country's code.
_COUNTRIES = {
    "en": "us", "zh": "cn", "ja": "jp", "ko": "kr", "pt": "br", "ar": "xa", "hi": "in", "uk": "ua",
    "sv": "se", "da": "dk", "cs": "cz", "el": "gr", "he": "il", "vi": "vn", "et": "ee", "ms": "my",
}  # fmt: skip


class Ddgs(SearchBackend):
    name = identity = "ddgs"
    rate_limit = RateLimit(1, 1)
    attempts = 2  # each one goes through several engines

    async def search(self, query: Query) -> list[SearchResult]:
        try:
            return await asyncio.wait_for(in_thread(lambda: _search(query)), limits.REQUEST_SECONDS)
        except TimeoutError:
            raise TransferError("timeout", "it did not answer in time") from None


def _search(query: Query) -> list[SearchResult]:
    from ddgs.ddgs import DDGS
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException, TimeoutException

    _keep_addresses_as_they_are()
    backends = ",".join(name for name in _BACKENDS if name in ENGINES["text"])
    if not backends:
        raise CheckError("unreachable", "this version of ddgs has none of the engines that longcheck uses")
    region = f"{_COUNTRIES.get(query.language, query.language)}-{query.language}"
    try:
        # Asked for ten results, it goes on to further engines until it has all ten.
        rows = DDGS().text(query.with_sites, region=region, backend=backends, max_results=limits.PAGES_PER_SEARCH + 2)
        results = results_from(rows, url="href", snippet="body")
    except TimeoutException as error:
        raise TimeoutError from error
    except (DDGSException, ValueError) as error:
        # It says "No results found." for a block too, so that can never count as an empty answer.
        if str(error) == "No results found.":
            raise TransferError("no_answer", "its engines blocked the search or found nothing") from None
        raise TransferError("unreachable", "its engines could not be reached") from None
    # Its Yahoo engine percent-decodes addresses by itself.
    return [result.model_copy(update={"url": quote(result.url, safe="%/:?#[]@!$&'()*+,;=")}) for result in results]


def _keep_addresses_as_they_are() -> None:
    """ddgs decodes them and writes spaces as "+", which cannot be undone: "C++" and "C%20%20" become one."""
    from ddgs.results import TextResult

    rules = getattr(TextResult, "_normalizers", {})
    TextResult._normalizers = {field: rule for field, rule in rules.items() if field != "href"}
