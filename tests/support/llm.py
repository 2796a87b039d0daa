"""Fixtures around the stand-in chat server."""

import os

import pytest
from support.chat import chat_server

from longcheck.cache import Cache
from longcheck.evidence.pool import Pool
from longcheck.models.chat import open_chat
from longcheck.records import Evidence
from longcheck.settings import Settings
from longcheck.verify.llm import LlmReasoner
from longcheck.verify.reasoner import ReasonerInput

CLAIM = "The Harrow Bridge opened in 1907."
PASSAGES = ("The Harrow Bridge opened in 1907.", "The bridge is painted green.")


@pytest.fixture(autouse=True)
def no_openai_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with chat_server() as running:
        yield running


@pytest.fixture
def connect(server):
    """Settings to (chat, settings), on the stand-in server."""

    def opened(**given):
        settings = Settings.load(**{"model": "stand-in", "base_url": server.url, **given})
        return open_chat(
            settings, Cache(settings.cache_dir, enabled=settings.cache, offline=settings.offline)
        ), settings

    return opened


@pytest.fixture
def reasoner_input():
    def made(claim=CLAIM, passages=PASSAGES, **more):
        evidence = [
            Evidence(text=passage, url="https://example.org/a", stance="supports", quality=0.9)
            if isinstance(passage, str)
            else passage
            for passage in passages
        ]
        return ReasonerInput(claim, Pool(tuple(evidence)), **more)

    return made


@pytest.fixture
def assess(connect, reasoner_input):
    """One assessment, or its CheckError, by a new reasoner."""

    def assessed(asked=None, *, knowledge=False, **given):
        [outcome] = LlmReasoner(*connect(**given), knowledge=knowledge).assess([asked or reasoner_input()])
        return outcome

    return assessed
