"""The docs' workflow, pytest, guardrail and MCP examples, run as they stand with the real models."""

import asyncio
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from mcp import Client, StdioServerParameters
from support.batches import write_rows

import longcheck
from longcheck.cli import main

SOURCE = "The Varn Bridge opened in 1932."
WRONG = "The Varn Bridge opened in 1958."


@pytest.fixture
def example(samples):
    def first(page, language):
        return re.search(rf"```{language}\n(.*?)```", (samples.parent / page).read_text(encoding="utf-8"), re.DOTALL)[1]

    return first


def test_the_workflow(example, monkeypatch, capsys):
    steps = yaml.safe_load(example("docs/pipelines.md", "yaml"))["jobs"]["facts"]["steps"]
    (command,) = [step["run"] for step in steps if step.get("run", "").startswith("longcheck batch")]
    write_rows(
        "answers.jsonl",
        [{"id": f"q{n}", "response": text, "contexts": [SOURCE]} for n, text in enumerate([SOURCE, WRONG])],
    )
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    assert main(shlex.split(command)[1:]) == 1
    assert "::error file=answers.jsonl,line=2," in capsys.readouterr().err
    assert SOURCE in Path("summary.md").read_text()
    assert [case.get("name") for case in ElementTree.parse("report/junit.xml").findall(".//failure/..")] == ["q1"]


def test_a_checked_file_is_annotated_on_its_claim_s_line(monkeypatch, capsys):
    Path("a.md").write_text(f"# Bridges\n\n{WRONG}\n")
    Path("facts.txt").write_text(SOURCE)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert main(["check", "a.md", "--sources", "facts.txt", "--fail-on", "refuted"]) == 1
    assert "::error file=a.md,line=3," in capsys.readouterr().err


def test_the_pytest_example(example):
    answers = iter([(SOURCE, [SOURCE]), (WRONG, [SOURCE])])
    exec(example("docs/pipelines.md", "python"), names := {"ask_my_bot": lambda question: next(answers)})
    names["test_the_answer_is_factual"]("When did the Varn Bridge open?")
    with pytest.raises(AssertionError, match=f'Contradicted: {WRONG}\n  The source says: "{SOURCE}"'):
        names["test_the_answer_is_factual"]("When did the Varn Bridge open?")


def test_the_guardrail_asks_for_a_second_draft(example):
    prompts = []

    def llm(prompt):
        prompts.append(prompt)
        return SOURCE if "1932" in prompt else WRONG

    names = {"longcheck": longcheck, "llm": llm, "question": "When did the Varn Bridge open?", "documents": [SOURCE]}
    exec(example("README.md", "python"), names)
    assert (names["answer"], len(prompts)) == (SOURCE, 2)


def test_the_mcp_tool_with_the_sdk_s_client(example):
    configured = json.loads(example("docs/pipelines.md", "json"))["mcpServers"]["longcheck"]
    Path("handbook").mkdir()
    Path("handbook/a.md").write_text(SOURCE)
    Path("secret.txt").write_text("The vault opened in 1871.")
    program = shutil.which(configured["command"], path=Path(sys.executable).parent)
    progress = []

    async def note(done, total, message):
        progress.append((done, total))

    async def session():
        async with Client(
            StdioServerParameters(command=program, args=configured["args"], env=dict(os.environ))
        ) as client:
            (tool,) = (await client.list_tools()).tools
            assert (tool.name, set(tool.input_schema["properties"])) == ("check", {"text", "contexts", "question"})
            secret = Path("secret.txt").resolve()
            named = [str(secret), {"text": "", "url": secret.as_uri()}]
            return [
                await client.call_tool("check", {"text": WRONG}, progress_callback=note),
                await client.call_tool("check", {"text": "The vault opened in 1871.", "contexts": named}),
                await client.call_tool("check", {"text": "a" * 100_001}),
            ]

    wrong, by_path, too_long = asyncio.run(session())
    assert wrong.content[0].text.startswith(f'Contradicted: {WRONG}\n  The source says: "{SOURCE}"\n  Correction: 1932')
    assert progress == [(0, 1), (1, 1)]
    assert by_path.content[0].text.startswith("Unconfirmed")
    assert too_long.is_error


def test_an_async_check_with_a_threshold_of_its_own():
    checker = longcheck.Checker()

    async def both():
        return await asyncio.gather(*(checker.acheck(SOURCE, contexts=[SOURCE], threshold=each) for each in (1, None)))

    assert [(each.passes(), each.settings["threshold"]) for each in asyncio.run(both())] == [(False, 1), (True, 0.7)]
    with pytest.raises(longcheck.InputError, match="threshold"):
        checker.check(SOURCE, contexts=[], threshold=0.2)


def test_earlier_turns_say_what_the_answer_is_about():
    question = "User: Where is the Varn Bridge?\nAssistant: Across the river.\nUser: When did it open?"
    (claim,) = longcheck.Checker().extract("It opened in 1932.", question=question).claims
    assert claim.text == SOURCE


def test_the_fingerprint_follows_the_parser(monkeypatch):
    with_parser = longcheck.Checker().fingerprint()
    monkeypatch.setattr("longcheck.models.parser.PARSER_MODEL", "missing_model")
    assert longcheck.Checker(offline=True).fingerprint() != with_parser
