"""All the places where evidence lies, kept ready from one document to the next."""

from concurrent.futures import Future
from functools import cached_property

from longcheck.cache import Cache
from longcheck.errors import CheckError, InputError
from longcheck.retrieval.document_retriever import DocumentRetriever
from longcheck.retrieval.own import Contexts, OwnPages
from longcheck.retrieval.retriever import Retriever
from longcheck.retrieval.sources import Sources
from longcheck.retrieval.web import background, wikimedia
from longcheck.retrieval.web.addresses import Sites
from longcheck.retrieval.web.chain import Chain, backends_for
from longcheck.retrieval.web.fetcher import Fetcher
from longcheck.retrieval.web.providers.base import Provider
from longcheck.retrieval.web.session import WebSession
from longcheck.retrieval.web.transfer import HttpResponse
from longcheck.settings import Settings
from longcheck.text.urls import is_web_url, without_password


class RetrieverFactory:
    """Making one is cheap: the sources are read and indexed by the first `retriever` or `fingerprint`."""

    def __init__(self, settings: Settings, cache: Cache, *, provider: Provider | None = None) -> None:
        self._settings = settings
        self._cache = cache
        self._sites = Sites(settings.include_domains, settings.exclude_domains)
        self._backends = backends_for(settings, provider)
        self._web_was_asked_for = bool(settings.search) or provider is not None
        self._chain = Chain(self._backends, cache, self._sites)
        self._fetcher = Fetcher(cache, self._sites, allow_private=settings.allow_private)

    def provider_names(self, contexts: Contexts | None = None) -> tuple[str, ...]:
        """The web providers that a check would ask. Like sources, contexts turn off all that were not named."""
        return tuple(backend.name for backend in self._backends if contexts is None or self._web_was_asked_for)

    def retriever(self, text: str, contexts: Contexts | None, deadline: float | None) -> Retriever:
        """One document's view. The deadline is on time.monotonic()."""
        chain = self._chain if self.provider_names(contexts) else None
        session = WebSession(chain, self._fetcher, self._sites, deadline)
        return DocumentRetriever(text, OwnPages(contexts, self._sources), session, self._settings, self._cache)

    def download(self, url: str) -> tuple[bytes, str]:
        """The body and media type of a URL that the user gave as the document."""
        response = _delivered(url, background.start(self._fetcher.given(url)))
        return response.body, response.media_type

    def fingerprint(self) -> str:
        """Changes when the sources' content does."""
        return self._sources.fingerprint if self._sources else ""

    @cached_property
    def _sources(self) -> Sources | None:
        sources = self._settings.sources
        if not sources:
            return None
        asked = {url: background.start(self._fetcher.given(url)) for url in dict.fromkeys(filter(is_web_url, sources))}
        downloads = {url: _delivered(url, response) for url, response in asked.items()}
        return Sources(self._settings, downloads, self._sites, self._cache)


def _delivered(url: str, response: Future[HttpResponse]) -> HttpResponse:
    try:
        return response.result()
    except CheckError as error:
        cause = ". ".join(filter(None, [error.message, wikimedia.advice([error.message])]))
        raise InputError(f"cannot read {without_password(url)}: {cause}") from error
