import io
import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from longcheck.cli import main
from longcheck.documents.limits import MAX_FILE_BYTES
from longcheck.errors import InputError
from longcheck.settings import Settings


@pytest.fixture
def sources():
    Path("facts.txt").write_text("The Orlock Bridge opened in 1931.")
    Path("answer.md").write_text("The Orlock Bridge opened in 1931.")
    return ["--sources", "facts.txt"]


def test_the_sample_s_planted_errors_are_found_and_no_others(samples, capsys):
    answer, sources = str(samples / "answer.md"), str(samples / "sources")
    status = main(["check", answer, "--sources", sources, "--json", "-", "--html", "r.html", "--fail-under", "0.95"])
    report = json.loads(capsys.readouterr().out)
    refuted = [claim for claim in report["claims"] if claim["verdict"] == "refuted"]
    assert status == 1
    assert len(refuted) == 3
    for claim, wrong, right in zip(refuted, ("1993", "42", "never"), ("1991", "24", "every summer"), strict=True):
        assert wrong in claim["text"]
        assert right in claim["evidence"][0]["text"]
    assert [claim["verdict"] for claim in report["claims"] if "Halden" in claim["text"]] == ["unverifiable"]
    assert report["calibrated"]
    assert report["score"] >= 0.7
    assert "Halden" in Path("r.html").read_text()


def test_help_imports_nothing_heavy():
    code = "import sys; from longcheck.cli import main; main(['--help']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "verify" in done.stdout
    assert not {"torch", "spacy", "pydantic", "numpy"} & set(done.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["absent.md"], "absent.md"),
        (["binary.txt"], "binary"),
        (["huge.txt"], "limit"),
        (["answer.md", "--sources", "absent"], "absent"),
        (["answer.md", "--nli-model", "nobody/nothing", "--offline"], "nobody/nothing"),
        (["answer.md", "--nli-model", "no such/name/at all"], "cannot download"),
        (["answer.md", "--weights", "absent"], "cannot read the weights"),
        (["answer.md", "--threshold", "7"], "threshold"),
        (["answer.md", "--html", "answer.md"], "input"),
        (["answer.md", "--json", "./facts.txt"], "input"),
        (["answer.md", "--json", "-", "--html", "-"], "standard output"),
        (["answer.md", "--html", "answer.md/r.html"], "cannot write"),
        (["answer.md", "facts.txt", "--html", "r.html"], "--out-dir"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, problem, sources, capsys):
    Path("binary.txt").write_bytes(bytes(range(256)) * 9)
    with Path("huge.txt").open("wb") as huge:
        huge.truncate(MAX_FILE_BYTES + 1)
    assert main(["check", *arguments, *sources]) == 2
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "error" in line]
    assert problem in line
    assert Path("answer.md").read_text() == Path("facts.txt").read_text() == "The Orlock Bridge opened in 1931."


@pytest.mark.parametrize("text", ["", "I'm sorry, but I can't help with that."])
def test_a_text_without_claims_has_no_score_and_passes_no_gate(text, sources, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert main(["check", "-", *sources, "--json", "r.json", "--fail-under", "0"]) == 1
    report = json.loads(Path("r.json").read_text())
    assert (report["claims"], report["score"], report["complete"]) == ([], None, True)


def test_a_dead_search_gives_failed_claims_and_status_3(capsys):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        web = ["--search", "searxng", "--search-url", f"http://127.0.0.1:{unanswered.getsockname()[1]}"]
        assert main(["verify", "The Orlock Bridge opened in 1931.", *web, "--json", "-", "--fail-under", "1"]) == 3
    output = capsys.readouterr()
    report = json.loads(output.out)
    assert (report["score"], report["complete"], report["counts"]["failed"]) == (None, False, 1)
    assert "leave this machine" in output.err


def test_several_files_of_one_name_each_get_their_reports(sources):
    Path("answer.txt").write_text("The Orlock Bridge opened in 1962.")
    assert main(["check", "answer.md", "answer.txt", *sources, "--out-dir", "out"]) == 0
    assert [json.loads(Path("out", name).read_text())["score"] for name in ("answer.json", "answer-2.json")] == [1, 0]
    assert len(list(Path("out").iterdir())) == 4


def test_claims_of_rows_keep_their_ids_and_broken_rows_their_line(capsys):
    Path("rows.jsonl").write_text('{"id": 7, "response": "The bridge opened in 1931."}\n{broken\n')
    assert main(["claims", "rows.jsonl", "--json", "-"]) == 3
    sound, broken = map(json.loads, capsys.readouterr().out.splitlines())
    assert (sound["id"], sound["claims"][0]["text"], broken["line"]) == (7, "The bridge opened in 1931.", 2)


def test_a_bug_gives_status_4_and_no_traceback(sources, monkeypatch, capsys):
    monkeypatch.setattr("longcheck.checker.Checker.check", lambda *args, **kwargs: 1 / 0)
    assert main(["check", "answer.md", *sources]) == 4
    assert "Traceback" not in capsys.readouterr().err


def test_arguments_win_over_variables_and_those_over_the_file(monkeypatch):
    Path("longcheck.toml").write_text(
        '\ufeffthreshold = 0.6\nmax-searches = 1\nsearch = "brave, ddgs"', encoding="utf-8"
    )
    monkeypatch.setenv("LONGCHECK_THRESHOLD", "0.8")
    monkeypatch.setenv("LONGCHECK_MAX_SEARCHES", "2")
    settings = Settings.load(threshold=0.9)
    assert (settings.threshold, settings.max_searches, settings.providers) == (0.9, 2, ("brave", "ddgs"))


@pytest.mark.parametrize(("content", "problem"), [("treshold = 0.8", "no such setting"), ("= oops", "longcheck.toml")])
def test_a_faulty_settings_file_is_named(content, problem):
    Path("longcheck.toml").write_text(content)
    with pytest.raises(InputError, match=problem):
        Settings.load()


def test_no_password_reaches_a_report():
    settings = Settings(sources="https://ann:secret@example.org/a@b", base_url="https://ann:secret@example.org")
    assert settings.for_report()["sources"] == ["https://example.org/a@b"]
    assert "secret" not in str(settings.for_report())


def test_a_text_is_no_evidence_for_itself(sources, capsys):
    Path("draft.md").write_text("The Garrow Inn has a swimming pool.")
    assert main(["check", "draft.md", "--sources", ".", "--json", "-"]) == 0
    assert json.loads(capsys.readouterr().out)["score"] == 0
    assert main(["check", "draft.md", "--sources", "draft.md"]) == 2
    assert main(["check", "draft.md", "--sources", ".", "--html", "report.html"]) == 2
