import csv
import io
import json
import sys
from pathlib import Path
from urllib.parse import unquote

import lxml.html
import pytest
from support.batches import WordChecker, checker_replaced_by, read_lines, write_rows

from longcheck.batch import index
from longcheck.cli import main
from longcheck.report.stored import parse_report


@pytest.fixture(autouse=True)
def checkers():
    made = []
    with checker_replaced_by(lambda *a, **k: made.append(WordChecker(*a, **k)) or made[-1]):
        yield made


def batch(answers, *options):
    write_rows("rows.jsonl", [each if isinstance(each, dict) else {"response": each} for each in answers])
    return main(["batch", "rows.jsonl", "--out", "out.jsonl", *options])


def summary():
    return json.loads(Path("summary.json").read_text())


def test_each_line_is_a_report_with_its_id_and_the_web_is_off(checkers):
    assert batch([{"id": 7, "response": "s1 r2"}, {"id": "7", "response": "s1\u2028"}]) == 0
    lines = read_lines("out.jsonl")
    assert [(line["id"], parse_report(line).score, line["batch"]["schema"]) for line in lines] == [
        (7, 0.5, 1),
        ("7", 1, 1),
    ]
    assert checkers[0].settings.providers == ()


def test_the_summary_means_answers_and_counts_refusals_apart(capsys):
    assert batch(["s1 s2 k3 r4", "u1", ""], "--json", "summary.json") == 0
    expected = {"schema": 1, "rows": 3, "scored": 2, "no_claims": 1, "mean_score": 0.375, "interval": [0, 0.75]}
    assert summary().items() >= expected.items()
    assert summary()["counts"] == {"supported": 3, "refuted": 1, "unverifiable": 1, "failed": 0}
    out = capsys.readouterr().out
    assert "37.5% confirmed" in out
    assert "1 of 3 (33.3%)" in out
    assert "1 only by the model's own knowledge" in out


@pytest.mark.parametrize(
    ("answers", "options", "status"),
    [
        (["s1", "r1"], "--fail-under 0.5", 0),
        (["s1", "r1"], "--fail-under 0.51", 1),
        (["s " + "r " * 9, "s " * 7 + "r " * 3], "--fail-under 0.4", 0),
        (["", ""], "", 0),
        (["", ""], "--fail-under 0", 1),
        (["s1", "", "", ""], "--fail-under 0.8", 1),
        (["s1", "", "", ""], "--fail-under 0.8 --max-no-claims 0.75", 0),
        (["s1", "s1", "s1", ""], "--max-no-claims 0.2", 1),
        (["s1", "s1 f2"], "--fail-under 0.1", 3),
        (["r1", "f1"], "--fail-under 0.9", 3),
    ],
)
def test_the_gate(answers, options, status):
    assert batch(answers, *options.split()) == status


def test_a_failure_gives_a_range_and_no_score(capsys):
    assert batch(["s1", "s1 f2", {"id": "x"}, "huge"], "--json", "summary.json") == 3
    assert (summary()["mean_score"], summary()["score_range"], summary()["incomplete"]) == (None, [0.375, 1], 3)
    *_, broken, huge = read_lines("out.jsonl")
    assert (broken["id"], broken["line"], broken["error"]["code"], broken["complete"]) == ("x", 3, "bad_row", False)
    assert (huge["line"], huge["error"]["message"]) == (4, "the text is too long")
    assert "id 2: the search is down" in capsys.readouterr().out


def test_a_bug_in_one_row_spares_the_rest_and_is_owned_up_to():
    assert batch(["crash", "s1"]) == 4
    assert [line["score"] for line in read_lines("out.jsonl")] == [None, 1]


def test_standard_streams_carry_nothing_else(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"answer\ns1\nr1\n")))
    assert main(["batch", "-", "--out", "-"]) == 0
    out, err = capsys.readouterr()
    assert [json.loads(line)["score"] for line in out.splitlines()] == [1, 0]
    assert "50.0% confirmed" in err
    assert batch(["s1"], "--json", "-") == 0
    assert json.loads(capsys.readouterr().out)["mean_score"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--csv rows.jsonl", "an input of this run"),
        ("--json out.jsonl", "same path"),
        ("--html -", "needs a file's path"),
        ("--sources docs --html docs/index.html", "would become a source"),
        ("--sources docs --csv docs/a.md", "an input of this run"),
        ("--workers 2", "needs --ray"),
        ("--fail-under nan", "nan"),
    ],
)
def test_bad_usage_is_refused_before_any_work(options, message, capsys):
    Path("docs").mkdir()
    Path("docs/a.md").write_text("A source.")
    assert batch(["s1"], *options.split()) == 2
    assert message in capsys.readouterr().err
    assert not Path("out.jsonl").exists()


def test_the_index_leads_to_every_report_worst_first(monkeypatch):
    monkeypatch.setattr(index, "ANSWERS_PER_PAGE", 2)
    hostile = {"id": "../<script>", "prompt": "<img src=x>", "response": "r<script>"}
    assert batch(["s1", "s1 u2", hostile, "", "s1 r2", {"id": "broken"}], "--html", "site/my #1.html") == 3
    ids, reports, path = [], [], Path("site/my #1.html")
    while path:
        page = lxml.html.fromstring(path.read_bytes())
        assert not page.xpath("//script | //img")
        ids += page.xpath("//td/code/text()")
        reports += [(path.parent / unquote(link)).read_text(encoding="utf-8") for link in page.xpath("//td/a/@href")]
        assert all((path.parent / unquote(link)).exists() for link in page.xpath("//nav/a/@href"))
        path = next((path.parent / unquote(link) for link in page.xpath("//a[@rel='next']/@href")), None)
    assert ids == ["broken", "../<script>", "5", "2", "4", "1"]
    assert len(reports) == 5
    assert "About r2." in reports[1]


def test_the_table_keeps_text_as_text():
    risky = ["=1+1", " @SUM(A1)", "-2", "\tx", "007", "1e5", "3/4", "MAR1", "true", "1234567890123456789"]
    plain = ["q-12", "42", "Café, “so”\nit goes", "e"]
    rows = [{"id": each, "prompt": each, "response": "r1"} for each in risky + plain]
    assert batch([*rows, {"id": "none", "response": ""}, {"id": "broken"}], "--csv", "claims.csv") == 3
    assert Path("claims.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with Path("claims.csv").open(encoding="utf-8-sig", newline="") as file:
        *lines, none, broken = csv.DictReader(file)
    assert [line["id"] for line in lines] == [line["prompt"] for line in lines] == [f"'{x}" for x in risky] + plain
    assert (lines[0]["verdict"], lines[0]["evidence"], lines[0]["score"]) == ("refuted", "About r1.", "0.0")
    assert (none["verdict"], broken["verdict"]) == ("no claims", "error")
