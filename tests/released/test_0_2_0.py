"""What release 0.2.0 wrote must stay usable. The files in 0.2.0/ are never renewed: a new release gets a new folder.

They were made from samples/ and rows.jsonl, with pages served on loopback. Only public interfaces may open them here.
"""

import hashlib
import json
import re
import shutil
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import longcheck

RELEASED = Path(__file__).with_name("0.2.0")
INTERFACE = json.loads((RELEASED / "interface.json").read_bytes())
RECORDED_WEB = "http://127.0.0.1:34159"
TRUE, FALSE = (f"The Corrowen Tidal Barrage has {count} turbines." for count in (24, 42))


def run(*arguments):
    (command,) = entry_points(group="console_scripts", name="longcheck")
    return command.load()(list(map(str, arguments)))


def read(path):
    return json.loads(Path(path).read_bytes())


def lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def write_lines(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


def fields(value, path=""):
    """The path of every field, leaving out the names within `settings` and `models`, which are data."""
    if isinstance(value, list):
        return {field for item in value for field in fields(item, path)}
    if not isinstance(value, dict) or path in (".settings", ".models"):
        return set()
    return {field for name, item in value.items() for field in (f"{path}.{name}", *fields(item, f"{path}.{name}"))}


def test_the_report_loses_nothing_when_read():
    stored = read(RELEASED / "report.json")
    report = longcheck.Report.model_validate(stored)
    assert (report.counts.supported, report.counts.refuted, report.counts.unverifiable) == (19, 3, 1)
    assert fields(stored) <= fields(report.model_dump(mode="json"))


def test_the_report_is_drawn_again():
    assert run("render", RELEASED / "report.json", "--html", "report.html", "--markdown", "fixes.md") == 0
    for name in ("report.html", "fixes.md"):
        assert "Grey seals are seen above the barrage every summer" in Path(name).read_text(encoding="utf-8")


def test_claims_are_written_with_the_same_fields():
    stored = read(RELEASED / "claims.json")
    Path("answer.md").write_text(stored["text"], encoding="utf-8")
    assert run("claims", "answer.md", "--json", "claims.json") == 0
    assert fields(stored) <= fields(read("claims.json"))


def test_stored_claims_are_taken_as_a_row():
    stored = read(RELEASED / "claims.json")
    write_lines("rows.jsonl", [{"response": stored["text"], "claims": stored["claims"], "contexts": []}])
    assert run("batch", "rows.jsonl", "--out", "out.jsonl") == 0
    given, checked = (
        [(claim["text"], claim["spans"]) for claim in each["claims"]] for each in (stored, *lines("out.jsonl"))
    )
    assert checked == given


def test_a_line_of_the_batch_is_drawn_again():
    write_lines("line.json", lines(RELEASED / "batch.jsonl")[1:2])
    assert run("render", "line.json", "--markdown", "fixes.md") == 0
    assert "42 turbines" in Path("fixes.md").read_text(encoding="utf-8")


def test_the_batch_is_compared_with_a_new_one_that_has_all_its_fields(capsys):
    # One row is broken, so that the lines of errors are held too. That makes the status 3.
    assert run("batch", RELEASED / "rows.jsonl", "--out", "new.jsonl", "--json", "summary.json") == 3
    assert fields(lines(RELEASED / "batch.jsonl")) <= fields(lines("new.jsonl"))
    assert fields(read(RELEASED / "summary.json")) <= fields(read("summary.json"))
    assert run("compare", RELEASED / "batch.jsonl", "new.jsonl") == 3

    for name, source in (("old.jsonl", RELEASED / "batch.jsonl"), ("new.jsonl", "new.jsonl")):
        write_lines(name, [line for line in lines(source) if line["complete"]])
    assert run("compare", "old.jsonl", "new.jsonl") == 0
    assert "No regression." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "page"),
    [
        (["--search", "searxng", "--search-url", RECORDED_WEB], "/barrage"),
        (["--sources", f"{RECORDED_WEB}/notes.md"], "/notes.md"),
    ],
    ids=["search", "source"],
)
def test_the_cache_is_replayed_offline(flags, page):
    assert run("download") == 0  # --offline would not fetch the models
    shutil.copytree(RELEASED / "cache", "old")
    assert run("verify", TRUE, *flags, "--allow-private", "--offline", "--cache-dir", "old", "--json", "out.json") == 0
    (claim,) = read("out.json")["claims"]
    assert claim["verdict"] == "supported"
    # With the page lost, the search's snippet would prove it too.
    assert (claim["evidence"][0]["url"], claim["evidence"][0]["snippet"]) == (RECORDED_WEB + page, False)


@pytest.mark.parametrize("kind", ["stacked", "nested"])
def test_weights_of_format_1_still_decide(kind):
    weights = RELEASED / f"{kind}.safetensors"
    Path("notes.md").write_text(TRUE)
    assert run("verify", TRUE, FALSE, "--sources", "notes.md", "--weights", weights, "--json", "out.json") == 0
    report = read("out.json")
    assert [claim["verdict"] for claim in report["claims"]] == ["supported", "refuted"]
    assert report["models"]["graph"] == hashlib.sha256(weights.read_bytes()).hexdigest()[:16]


@pytest.mark.parametrize("command", INTERFACE["commands"])
def test_each_command_keeps_its_flags(command, capsys):
    assert run(*command.split()[1:], "--help") == 0
    listed = re.findall(r"^  (?:-\w, )?(--[\w-]+)", capsys.readouterr().out, re.MULTILINE)
    assert set(INTERFACE["commands"][command]) <= set(listed)


def test_the_server_keeps_its_routes(monkeypatch):
    apps = []
    monkeypatch.setattr(longcheck.Checker, "load", lambda self: None)
    monkeypatch.setattr("uvicorn.Server.run", lambda self, *_, **__: apps.append(self.config.app))
    assert run("serve", "--port", "0", "--search", "none") == 0
    assert set(INTERFACE["routes"]) <= {f"{verb} {route.path}" for route in apps[0].routes for verb in route.methods}


def test_python_keeps_its_names():
    assert set(INTERFACE["python"]) <= {name for name in longcheck.__all__ if getattr(longcheck, name)}
