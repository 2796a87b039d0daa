"""Whole checks over a real server. Its model is too small to be right, so these hold the protocol and the promises."""

import shutil

import pytest
from support.llama_cpp import llama_server, write_gguf

from longcheck import Checker
from longcheck.cache import Cache
from longcheck.models.chat import ChatRequest, open_chat
from longcheck.models.hub import model_folder
from longcheck.settings import Settings

pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama.cpp's llama-server on PATH")

TEXT = "The Varn Bridge opened in 1931. It carries a railway."
SOURCE = "The Varn Bridge opened in 1932. It carries a railway."


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    model = tmp_path_factory.mktemp("llama") / "model.gguf"
    write_gguf(model_folder("HuggingFaceTB/SmolLM2-135M-Instruct", offline=False, notify=print), model)
    with llama_server(model) as url:
        yield {"model": "small", "base_url": url, "search": "none", "concurrency": 1}


def test_log_probabilities_come_over_http(served):
    settings = Settings.load(**served)
    question = [{"role": "user", "content": "What is the capital of France? Answer in one word."}]
    chat = open_chat(settings, Cache(settings.cache_dir, enabled=False, offline=False))
    reply = chat.ask(ChatRequest(messages=question, max_tokens=10, probabilities=True), lambda reply: reply)
    assert "Paris" in reply.text
    assert len(reply.first_tokens) > 5
    assert 0.5 < sum(reply.first_tokens.values()) <= 1.001


@pytest.mark.parametrize("escalate", [False, True])
@pytest.mark.parametrize("confidence", ["stated", "probability"])
def test_a_whole_check(served, confidence, escalate):
    checker = Checker(**served, confidence=confidence, escalate=escalate, decomposer="rules", max_searches=1)
    report = checker.check(TEXT, contexts=[SOURCE])
    wrong = report.claims[0]
    assert report.usage.tokens > 100 * report.usage.model_calls > 0
    assert wrong.verdict != "supported"
    assert wrong.engine == "llm" or wrong.error.code == "model_reply"
    assert all(each.text in SOURCE for claim in report.claims for each in claim.evidence)
