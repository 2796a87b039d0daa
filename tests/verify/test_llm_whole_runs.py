"""The stand-in model behind the real loop, graph and command line."""

import json

import pytest
from support.chat import judged, last_message, rejection

from longcheck.cli import main


@pytest.fixture
def verify(server, tmp_path):
    def verified(*arguments, source="The river freezes in winter."):
        (tmp_path / "source.txt").write_text(source, encoding="utf-8")
        model = ["--model", "stand-in", "--base-url", server.url]
        status = main(["verify", *arguments, "--sources", "source.txt", "--json", "report.json", *model])
        report = tmp_path / "report.json"
        return status, json.loads(report.read_text(encoding="utf-8")) if report.exists() else None

    return verified


@pytest.mark.parametrize(
    ("flags", "verdict", "basis"), [([], "unverifiable", None), (["--allow-knowledge"], "supported", "knowledge")]
)
def test_with_the_web_off_knowledge_needs_its_flag(server, verify, flags, verdict, basis):
    server.says(judged(passages=[]))
    _, report = verify("Owls fly.", *flags)
    assert [(claim["verdict"], claim["basis"]) for claim in report["claims"]] == [(verdict, basis)]


def test_chinese_evidence_reaches_the_model(server, verify):
    server.says(judged("false", correction="青石桥建于1907年。"))
    _, report = verify("青石桥建于1902年。", source="青石桥于1907年建成通车，是当地最早的石拱桥。")
    [claim] = report["claims"]
    assert (claim["verdict"], claim["basis"], claim["correction"]) == ("refuted", "evidence", "青石桥建于1907年。")
    assert "1907" in last_message(server.bodies[0])
    assert (report["usage"]["model_calls"], report["usage"]["tokens"]) == (1, 100)


def test_a_spent_budget_leaves_an_incomplete_report(server, verify):
    server.says(judged(passages=[]))
    status, report = verify("Owls fly.", "Bats fly.", "--allow-knowledge", "--max-tokens-total", "50")
    assert (status, report["score"]) == (3, None)
    assert (report["counts"]["supported"], report["counts"]["failed"]) == (1, 1)


def test_a_wrong_key_is_one_line(server, verify, capsys):
    server.says(rejection(401, "No key"))
    assert verify("Owls fly.") == (2, None)
    assert "set LONGCHECK_API_KEY" in capsys.readouterr().err.splitlines()[-1]
