"""The plumbing with a real model, in process and behind a real server. It is too small for its verdicts to matter."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import pytest

from longcheck.cache import Cache
from longcheck.cli import main
from longcheck.errors import CheckError, InputError
from longcheck.models.chat import ChatRequest, Message, open_chat
from longcheck.models.hub import model_folder
from longcheck.settings import Settings
from longcheck.verify.llm import LlmReasoner

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def question(words, **more):
    messages = (Message(role="system", content="Be brief."), Message(role="user", content=words))
    return ChatRequest(messages=messages, max_tokens=10, **more)


def as_it_is(reply):
    return reply


@pytest.fixture(scope="module")
def folder():
    return model_folder(MODEL, offline=False, notify=print)


@pytest.fixture(scope="module")
def in_process(folder, tmp_path_factory):
    settings = Settings.load(model=f"hf:{folder}", precision="float32")
    return open_chat(settings, Cache(tmp_path_factory.mktemp("cache"), enabled=False)), settings


@pytest.fixture(scope="module")
def served(folder, tmp_path_factory):
    """The address of `transformers serve`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = tmp_path_factory.mktemp("server") / "log"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(folder), "--dtype", "float32"]
    quiet = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)], env=quiet, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 300
        while not is_up(f"http://127.0.0.1:{port}/health"):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.terminate()
        process.wait(60)


def is_up(url):
    with suppress(httpx.HTTPError):
        return httpx.get(url, trust_env=False).is_success
    return False


def test_both_ways_give_the_same_reply(in_process, served, folder, connect):
    asked = question("What is the capital of France?")
    here, there = (chat.ask(asked, as_it_is) for chat, _ in (in_process, connect(model=str(folder), base_url=served)))
    assert "Paris" in here.text
    assert (here.text, here.tokens) == (there.text, there.tokens)


def test_a_real_server_names_a_wrong_model(served, connect):
    with pytest.raises(InputError, match="does not serve the model 'another'"):
        connect(model="another", base_url=served)[0].ask(question("Hello"), as_it_is)


def test_what_was_asked_before_does_not_change_the_probabilities(in_process):
    chat, _ = in_process
    asked = question("Is the sea salty? Yes or No.", probabilities=True)
    chat.ask(question("Is the sea blue, or is it green?"), as_it_is)
    after_another, again = (chat.ask(asked, as_it_is).first_tokens for _ in range(2))
    for number in range(5):  # until nothing is remembered
        chat.ask(ChatRequest(messages=(Message(role="user", content=str(number)),), max_tokens=1), as_it_is)
    afresh = chat.ask(asked, as_it_is).first_tokens
    assert afresh["Yes"] > 0.05
    assert [after_another["Yes"], again["Yes"]] == pytest.approx([afresh["Yes"]] * 2, abs=1e-3)


def test_short_replies_give_a_probability_and_a_query(in_process, reasoner_input):
    chat, settings = in_process
    never_sure = LlmReasoner(chat, settings.model_copy(update={"threshold": 1}), knowledge=False)
    [found] = never_sure.assess([reasoner_input(passages=["The bridge is painted green."])])
    assert 0 < found.p_true < 0.5
    assert found.query


def test_a_prompt_past_the_models_context_fails(in_process):
    with pytest.raises(CheckError, match="too long"):
        in_process[0].ask(question("word " * 9000), as_it_is)


def test_a_folder_without_a_model_stops_the_run(connect, tmp_path):
    with pytest.raises(InputError, match="cannot load the model"):
        connect(model=f"hf:{tmp_path}")[0].ask(question("Hello"), as_it_is)


@pytest.mark.parametrize("way", ["in process", "served"])
def test_check_runs(way, folder, samples, tmp_path, request):
    text = "The Corrowen Tidal Barrage opened in 1993."
    (tmp_path / "answer.md").write_text(text)
    model = [f"hf:{folder}"] if way == "in process" else [str(folder), "--base-url", request.getfixturevalue("served")]
    options = ["--sources", str(samples / "sources"), "--max-searches", "1", "--model-timeout", "600"]
    status = main(["check", "answer.md", "--json", "report.json", *options, "--model", *model])
    report = json.loads((tmp_path / "report.json").read_text())
    assert "1993" in " ".join(claim["text"] for claim in report["claims"])
    assert report["usage"]["model_calls"] >= 2
    # A model this small may well fail to write JSON. Nothing else may fail.
    failures = {claim["error"]["code"] for claim in report["claims"] if claim["verdict"] == "failed"}
    assert failures <= ({"model_reply"} if way == "served" else set())
    assert status == (3 if failures else 0)
