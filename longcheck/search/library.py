"""All the places where evidence lies, kept ready from one document to the next."""

from concurrent.futures import Future
from functools import cached_property

from longcheck.cache import Cache
from longcheck.errors import CheckError, InputError
from longcheck.search import background
from longcheck.search.addresses import Sites, is_web_url, without_password
from longcheck.search.chain import Chain, engines_for
from longcheck.search.desk import Desk
from longcheck.search.document_desk import DocumentDesk
from longcheck.search.fetcher import Fetcher
from longcheck.search.own import Contexts, OwnPages
from longcheck.search.providers.base import Provider
from longcheck.search.sources import Sources, source_files
from longcheck.search.transfer import Reply
from longcheck.search.visit import Visit
from longcheck.settings import Settings

__all__ = ["Library", "Provider", "source_files"]


class Library:
    """Making one is cheap: the sources are read and indexed by the first `desk` or `fingerprint`."""

    def __init__(self, settings: Settings, cache: Cache, *, provider: Provider | None = None) -> None:
        self._settings = settings
        self._cache = cache
        self._sites = Sites(settings.include_domains, settings.exclude_domains)
        self._engines = engines_for(settings, provider)
        self._web_was_asked_for = bool(settings.search) or provider is not None
        self._chain = Chain(self._engines, cache, self._sites)
        self._fetcher = Fetcher(cache, self._sites, allow_private=settings.allow_private)

    def provider_names(self, contexts: Contexts | None = None) -> tuple[str, ...]:
        """The web providers that a check would ask. Like sources, contexts turn off all that were not named."""
        return tuple(engine.name for engine in self._engines if contexts is None or self._web_was_asked_for)

    def desk(self, text: str, contexts: Contexts | None, deadline: float | None) -> Desk:
        """One document's view. The deadline is on time.monotonic()."""
        chain = self._chain if self.provider_names(contexts) else None
        visit = Visit(chain, self._fetcher, self._sites, deadline)
        return DocumentDesk(text, OwnPages(contexts, self._sources), visit, self._settings, self._cache)

    def download(self, url: str) -> tuple[bytes, str]:
        """The body and media type of a URL that the user gave as the document."""
        reply = _delivered(url, background.start(self._fetcher.given(url)))
        return reply.body, reply.media_type

    def fingerprint(self) -> str:
        """Changes when the sources' content does."""
        return self._sources.fingerprint if self._sources else ""

    @cached_property
    def _sources(self) -> Sources | None:
        sources = self._settings.sources
        if not sources:
            return None
        asked = {url: background.start(self._fetcher.given(url)) for url in dict.fromkeys(filter(is_web_url, sources))}
        downloads = {url: _delivered(url, reply) for url, reply in asked.items()}
        return Sources(sources, downloads, self._sites, self._cache)


def _delivered(url: str, reply: Future[Reply]) -> Reply:
    try:
        return reply.result()
    except CheckError as error:
        raise InputError(f"cannot read {without_password(url)}: {error}") from error
