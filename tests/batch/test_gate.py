"""The gate as a pipeline meets it, with a checker that takes each word's first letter for its verdict."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.batches import WordChecker, checker_replaced_by, report_of, write_rows

from longcheck.batch.cluster import Cluster
from longcheck.cli import main
from longcheck.errors import InputError
from longcheck.settings import Settings


@pytest.fixture(autouse=True)
def word_checker():
    with checker_replaced_by(WordChecker):
        yield


def batch(answers, options=""):
    write_rows("rows.jsonl", [{"id": f"q{number}", "response": each} for number, each in enumerate(answers, 1)])
    return main(["batch", "rows.jsonl", "--out", "out.jsonl", *options.split()])


@pytest.mark.parametrize(
    ("answers", "options", "status"),
    [
        (["s"] * 4 + ["r"], "--fail-under 0.8", 0),
        (["s"] * 4 + ["r"], "--fail-under 0.8 --fail-on refuted", 1),
        (["s u"], "--fail-on refuted", 0),
        (["s u"], "--fail-on refuted --fail-under 0.6", 1),
        (["s u"], "--fail-on unverifiable", 1),
        (["s r"], "--fail-on unverifiable", 1),
        (["s", ""], "--fail-on unverifiable", 0),
        (["r", "f"], "--fail-on refuted", 3),
    ],
)
def test_fail_on_combines_with_fail_under_and_a_failure_wins(answers, options, status):
    assert batch(answers, options) == status


def test_a_failed_gate_names_its_rows_with_their_claims_and_the_source_s_words(capsys):
    assert batch(["s1", "s1 r2 u3", "u4"], "--fail-on refuted") == 1
    out = capsys.readouterr().out
    assert 'Row q2 (line 2): 1 claim is contradicted\n  Contradicted: r2\n    The source says: "About r2."' in out
    assert not {"q1", "q3", "u3"} & set(out.split())


def test_junit_has_a_case_for_each_row():
    assert batch(["s1", "r<&\x1b[31m", "f1", "s1 u2", ""], "--fail-on refuted --fail-under 0.6 --junit out.xml") == 3
    (suite,) = ElementTree.parse("out.xml").getroot()
    outcomes = {case.get("name"): [child.tag for child in case] for case in suite}
    assert outcomes == {"q1": [], "q2": ["failure"], "q3": ["error"], "q4": ["failure"], "q5": []}
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("5", "2", "1")
    assert "r<&" in suite[1][0].text


def test_github_gets_annotations_and_a_summary_in_which_text_stays_text(monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("summary.md").write_text("An earlier step.\n")
    assert batch(["s1", "r5%##[error]<img>"], "--fail-on refuted") == 1
    out, err = capsys.readouterr()
    (annotation,) = [line for line in err.splitlines() if line.startswith("::")]
    assert annotation.startswith("::error file=rows.jsonl,line=2,title=longcheck%3A q2::1 claim is contradicted%0A")
    assert "r5%25" in annotation
    assert "##[" not in out + err
    summary = Path("summary.md").read_text()
    assert summary.startswith("An earlier step.\n## longcheck")
    assert "### q2" in summary and "<img>" not in summary


def test_terminal_escapes_reach_neither_the_table_nor_the_pages():
    assert batch(["r\x1b[31m\x1b]0;x\x07\x9b"], "--csv out.csv --html site/index.html") == 0
    for file in [Path("out.csv"), *Path("site").rglob("*.html")]:
        assert not set("\x1b\x07\x9b") & set(file.read_text(encoding="utf-8"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
def test_an_output_that_cannot_be_written_costs_no_other(capsys):
    assert batch(["s1"], "--json /dev/full --csv out.csv") == 2
    out, err = capsys.readouterr()
    assert "No space left" in err and "100.0% confirmed" in out + err
    assert "s1" in Path("out.csv").read_text()


def test_a_full_disk_is_no_bug(monkeypatch, capsys):
    def fill(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(WordChecker, "check", fill)
    assert batch(["s1"]) == 2
    assert "the disk is full" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", ["render r.json", "render r.json --html -", "compare out.jsonl out.jsonl"])
def test_a_closed_pipe_changes_no_status(arguments):
    assert batch(["s1"]) == 0
    Path("r.json").write_text(report_of("s1").model_dump_json())
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-c", "import sys; from longcheck.cli import main; sys.exit(main())", *arguments.split()]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_report_is_not_written_into_sources_that_are_named_from_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("notes").mkdir()
    Path("notes/a.md").write_text("A source.")
    assert batch(["s1"], "--sources ~/notes --html notes/index.html") == 2


@pytest.mark.parametrize(
    ("device", "workers", "gpus", "share"),
    [("auto", None, 0, 0), ("auto", None, 2, 1), ("auto", 6, 2, 0.33), ("cpu", 2, 2, 0)],
)
def test_each_ray_worker_asks_for_its_own_share_of_the_gpus(device, workers, gpus, share):
    assert Cluster("local", Settings(device=device), workers=workers, notify=print).needs(gpus)["num_gpus"] == share


def test_a_report_says_whether_it_passes_and_what_is_wrong():
    report = report_of("s1 u2 r3 s4")
    assert [claim.text for claim in report.problems] == ["r3", "u2"]
    assert report.feedback() == 'Contradicted: r3\n  The source says: "About r3."\nUnconfirmed: u2'
    assert (report.passes(), report.passes(fail_under=0.5), report.passes(fail_on="refuted")) == (False, True, False)
    assert (report_of("s1 u2").passes(fail_on="refuted"), report_of("s1 f2").passes(fail_under=0)) == (True, False)
    with pytest.raises(InputError, match="fail_on"):
        report.passes(fail_on="wrong")


def test_eval_gives_each_gate_s_shares_and_names_the_best(monkeypatch, capsys):
    def check(self, text, **_):
        report = report_of(text)
        sure = [each.model_copy(update={"confidence": float(each.text[1:])}) for each in report.claims]
        return report.model_copy(update={"claims": tuple(sure)})

    monkeypatch.setattr(WordChecker, "check", check)
    Path("labels.csv").write_text("Answer;Label\ns0.99;good\ns0.85;Pass\ns0.75;bad\nr0.9;FALSE\n")
    assert main(["eval", "labels.csv", "--out", "figures"]) == 0
    assert "Use --fail-on unverifiable --threshold 0.8" in capsys.readouterr().out
    gates = json.loads(Path("figures/figures.json").read_text())["gates"]
    shares = {(g["fail_on"], g["threshold"]): (g["good_passed"]["value"], g["bad_caught"]["value"]) for g in gates}
    assert [shares["unverifiable", at] for at in (0.7, 0.8, 0.9)] == [(1, 0.5), (1, 1), (0.5, 1)]
    assert gates[0]["good_passed"]["interval"] == pytest.approx([0.342, 1], abs=0.001)


@pytest.mark.parametrize(
    ("row", "problem"), [({"label": "maybe"}, "needs a `label`"), ({"errors": [{"span": [0, 99]}]}, "outside")]
)
def test_eval_names_the_line_of_a_bad_label(row, problem, capsys):
    write_rows("labels.jsonl", [{"response": "s1", "errors": []}, {"response": "s1"} | row])
    assert main(["eval", "labels.jsonl"]) == 2
    error = capsys.readouterr().err
    assert "line 2" in error and problem in error
