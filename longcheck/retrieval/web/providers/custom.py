"""A provider object that the user passed from Python."""

import asyncio

from longcheck.errors import CheckError
from longcheck.records import SearchResult
from longcheck.retrieval.web import limits
from longcheck.retrieval.web.background import in_thread
from longcheck.retrieval.web.providers.base import Provider, Query, SearchBackend


class Custom(SearchBackend):
    attempts = 1

    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self.name = type(provider).__name__
        key = getattr(provider, "cache_key", None)
        self.identity = f"custom {key}" if key else None

    async def search(self, query: Query) -> list[SearchResult]:
        def ask() -> list[SearchResult]:
            return [SearchResult.model_validate(row) for row in self._provider.search(query.text, query.language)]

        try:
            return await asyncio.wait_for(in_thread(ask), limits.GIVEN_URL_SECONDS)
        except CheckError:
            raise
        except Exception as error:
            # Its message could hold the provider's key, and would end up in the report.
            raise CheckError("provider_error", f"it raised {type(error).__name__}") from error
