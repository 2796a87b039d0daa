import io
import json
from pathlib import Path

import jsonschema
import pytest
from support.reports import bridge_report

from longcheck.cli import main
from longcheck.errors import InputError
from longcheck.report.html import render_html
from longcheck.report.markdown import fix_list
from longcheck.report.stored import parse_report, report_schema

STORED = Path(__file__).parent / "schema-1.json"
PUBLISHED = Path(__file__).parents[2] / "docs" / "report.schema.json"
SMALLEST = {
    "schema": 1,
    "text": "It opened in 1931.",
    "score": 0.0,
    "complete": True,
    "counts": {"refuted": 1},
    "claims": [{"text": "It opened in 1931.", "spans": [[0, 18]], "verdict": "refuted"}],
}


def test_the_published_schema_is_that_of_the_records():
    assert json.loads(PUBLISHED.read_text(encoding="utf-8")) == report_schema(), "docs/report.md says how to renew it"


def test_old_and_new_reports_fit_the_published_schema():
    validator = jsonschema.Draft202012Validator(json.loads(PUBLISHED.read_bytes()))
    for report in (STORED.read_bytes(), bridge_report(complete=False).model_dump_json()):
        validator.validate(json.loads(report))
    assert not validator.is_valid(SMALLEST | {"schema": 2})
    assert not validator.is_valid({name: value for name, value in SMALLEST.items() if name != "schema"})


def test_a_stored_report_of_schema_1_loses_nothing_and_is_drawn(tmp_path):
    """The file is never renewed: it stands for the reports that users already hold."""

    def within(old, new):
        if isinstance(old, dict):
            return all(name in new and within(value, new[name]) for name, value in old.items())
        return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new

    assert within(json.loads(STORED.read_bytes()), parse_report(STORED.read_bytes()).model_dump(mode="json"))
    assert main(["render", str(STORED), "--html", "out.html"]) == 0
    assert "to traffic on 4 May <mark>1932</mark>" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_render_draws_what_the_check_would_have(tmp_path, encoding):
    report = bridge_report(title="Café 桥")
    (tmp_path / "r.json").write_text(report.model_dump_json(indent=2), encoding=encoding, newline="\r\n")
    assert main(["render", "r.json", "--html", "r.html", "--markdown", "r.md"]) == 0
    assert (tmp_path / "r.html").read_bytes().decode() == render_html(report)
    assert (tmp_path / "r.md").read_bytes().decode() == fix_list(report)


def test_a_batch_line_on_standard_input_is_a_report(monkeypatch, capsys):
    line = json.dumps({"id": 7, **bridge_report().model_dump(mode="json")}) + "\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(line.encode())))
    assert main(["render", "-", "--markdown", "-"]) == 0
    assert capsys.readouterr().out == fix_list(bridge_report())


def test_a_report_without_blocks_still_shows_its_text():
    assert 'data-claims="1">It opened in 1931.</mark>' in render_html(parse_report(SMALLEST))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "not JSON"),
        ('{"schema": 1', "not JSON"),
        ("[" * 100_000, "not a longcheck report"),
        ("[]", "no 'schema'"),
        ('{"id": 1, "error": {"message": "no response"}}', "but an error: no response"),
        (json.dumps(SMALLEST) + "\n" + json.dumps(SMALLEST), "line 2.*of a batch, give one line"),
        (SMALLEST | {"schema": 2}, "schema 2"),
        (SMALLEST | {"claims": [{"text": "a", "verdict": "maybe"}]}, "claims.0.verdict"),
        (SMALLEST | {"score": 1.0}, "'score' does not agree"),
        (json.dumps(SMALLEST | {"score": float("nan")}), "not JSON"),
        (SMALLEST | {"counts": {"supported": 1}}, "'counts'"),
        (SMALLEST | {"claims": [SMALLEST["claims"][0] | {"unsupported": [[5, 99]]}]}, "outside its claim"),
        (SMALLEST | {"complete": False}, "'complete'"),
        (SMALLEST | {"text": "Short."}, r"span \[0, 18\]"),
        (json.dumps(SMALLEST | {"title": "\ud800"}), "not JSON"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_anything_else_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        parse_report(data)


def test_render_names_a_missing_file_and_spares_its_input(tmp_path, capsys):
    assert main(["render", "gone.json"]) == 2
    assert "cannot read gone.json" in capsys.readouterr().err
    (tmp_path / "r.json").write_text(json.dumps(SMALLEST))
    assert main(["render", "r.json", "--html", "r.json"]) == 2
    assert json.loads((tmp_path / "r.json").read_text()) == SMALLEST
