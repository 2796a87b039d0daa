import socket

import pytest
from support.web import Web

from longcheck.cache import Cache
from longcheck.retrieval.factory import RetrieverFactory
from longcheck.retrieval.web import limits
from longcheck.settings import Settings


@pytest.fixture(autouse=True)
def lookups(monkeypatch):
    """Keep every connection on this machine: names under .test lead to loopback, and no other name resolves."""
    asked, resolve = [], socket.getaddrinfo

    def getaddrinfo(host, port, family=0, type=0, proto=0, flags=0):
        name = host.decode() if isinstance(host, bytes) else host
        asked.append(name)
        is_looked_up = name.endswith(".test") and not flags & socket.AI_NUMERICHOST
        found = resolve("127.0.0.1" if is_looked_up else name, port, family, type, proto, socket.AI_NUMERICHOST)
        assert {entry[4][0] for entry in found} == {"127.0.0.1"}
        return found

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    for scheme in ("http", "https", "all", "no", "ddgs"):
        monkeypatch.delenv(f"{scheme}_proxy", raising=False)
        monkeypatch.delenv(f"{scheme.upper()}_PROXY", raising=False)
    monkeypatch.setattr(limits, "FIRST_PAUSE_SECONDS", 0.001)
    return asked


@pytest.fixture
def web():
    with Web() as running:
        yield running


@pytest.fixture
def proxy(monkeypatch):
    """It answers for every site itself."""
    with Web() as running:
        monkeypatch.setenv("HTTP_PROXY", running.url.replace("//", "//user:word@"))
        yield running


@pytest.fixture
def factory():
    def make(provider=None, **given):
        settings = Settings.load(**given).web_off_unless_named()
        cache = Cache(settings.cache_dir, enabled=settings.cache, offline=settings.offline)
        return RetrieverFactory(settings, cache, provider=provider)

    return make


@pytest.fixture
def retriever(factory):
    """A retriever as a new run would have it: only the cache folder is shared between two."""

    def make(text="", contexts=None, deadline=None, **given):
        return factory(**given).retriever(text, contexts, deadline)

    return make
