"""What a site's robots.txt allows, by RFC 9309."""

import asyncio
from collections import OrderedDict
from datetime import date
from urllib.parse import urljoin

from protego import Protego

from longcheck.cache import Cache
from longcheck.errors import CheckError
from longcheck.retrieval.web.transfer import HttpRequest, StatusError, UrlPolicy, transfer

_AGENT = "longcheck"
_READ_BYTES = 512_000
_SITES_KEPT = 256


class Robots:
    def __init__(self, cache: Cache, policy: UrlPolicy) -> None:
        self._cache = cache
        self._policy = policy
        self._rules: OrderedDict[str, asyncio.Task[Protego | CheckError]] = OrderedDict()

    async def permit(self, url: str) -> None:
        """Raises CheckError if the site forbids the page, or if its rules cannot be had."""
        address = urljoin(url, "/robots.txt")
        key = f"robots-1 {date.today()} {self._policy.private} {address}"
        if key not in self._rules:
            self._rules[key] = asyncio.create_task(self._read(key, address))
            if len(self._rules) > _SITES_KEPT:
                self._rules.popitem(last=False)
        rules = await asyncio.shield(self._rules[key])
        if isinstance(rules, CheckError):
            self._rules.pop(key, None)
            raise rules
        if not rules.can_fetch(url, _AGENT):
            raise CheckError("robots", "its site's robots.txt forbids reading it")

    async def _read(self, key: str, address: str) -> Protego | CheckError:
        if (text := self._cache.get("page", key)) is None:
            try:
                body = (await transfer(HttpRequest(address), self._policy)).body
            except CheckError as error:
                if not isinstance(error, StatusError) and error.code not in ("redirect_loop", "excluded"):
                    return error
                body = b""
            self._cache.put("page", key, text := body[:_READ_BYTES].decode("utf-8-sig", errors="replace"))
        return Protego.parse(text)
