import csv
import io
import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from longcheck.batch import formats
from longcheck.batch.rows import BrokenRow, field_names, read_rows
from longcheck.errors import InputError
from longcheck.records import Claim, Page


def read(name, content, **fields):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_rows(Path(name), fields))


def essence(rows):
    return [(row.id, row.prompt, row.response, row.contexts) for row in rows]


def as_csv(records, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(records)
    return text.getvalue()


@pytest.mark.parametrize(
    "names",
    [
        ("prompt", "response", "contexts"),
        ("user_input", "response", "retrieved_contexts"),
        ("Question", "ANSWER", "Contexts"),
        ("input", "actual_output", "retrieval_context"),
        ("input", "actualOutput", "Retrieval Context"),
    ],
)
def test_other_tools_field_names_are_understood(names):
    row = dict(zip(names, ("Q?", "A.", ["C."]), strict=True)) | {"context": ["gold"], "reference": "gold"}
    assert essence(read("r.jsonl", json.dumps(row))) == [(1, "Q?", "A.", ("C.",))]


def test_a_gold_answer_never_stands_in_for_a_missing_response():
    first, second = read("r.jsonl", '{"answer": "gold", "response": "ours"}\n{"answer": "gold", "response": null}')
    assert first.response == "ours"
    assert isinstance(second, BrokenRow)


def test_fields_can_be_renamed():
    rows = read("r.csv", "Key,Output,answer\nk,ours,gold\n", **field_names(["id=key", "Response = output"]))
    assert essence(rows) == [("k", "", "ours", None)]
    with pytest.raises(InputError, match="no row has the field 'chunk'"):
        read("r.jsonl", '{"response": "A.", "chunks": []}', contexts="chunk")
    with pytest.raises(InputError, match="OURS is one of id, response"):
        field_names(["output=response"])


TEXT = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from('\n",;[]{}\u2028'), max_size=30
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(TEXT, TEXT, st.lists(TEXT, max_size=3)), min_size=1, max_size=5))
def test_every_format_gives_the_same_rows(records):
    records = [(f"Why {prompt}", f"Café {response}", contexts) for prompt, response, contexts in records]
    expected = [(number, p, r, tuple(c)) for number, (p, r, c) in enumerate(records, 1)]
    header = ("prompt", "response", "contexts")
    objects = [dict(zip(header, record, strict=True)) for record in records]
    files = [
        ("r.jsonl", "\r\n\r\n".join(json.dumps(each, ensure_ascii=False) for each in objects)),
        ("r.jsonl", "\n".join(json.dumps(each, indent=2) for each in objects)),
        ("r.json", json.dumps(objects)),
        ("r.json", json.dumps(objects, indent=1, ensure_ascii=False).encode("utf-16")),
        ("r.csv", as_csv([header, *records])),
        ("r.csv", "\ufeff" + as_csv([header, *((p, r, json.dumps(c)) for p, r, c in records)], ";")),
        ("r.tsv", as_csv([header, *records], "\t")),
    ]
    for name, content in files:
        assert essence(read(name, content)) == expected


def test_an_array_is_read_across_blocks_with_its_line_numbers():
    objects = [{"response": "x" * size} for size in (10, 70_000, 200_000, 10)]
    rows = read("r.json", json.dumps([*objects, 7], indent=1))
    assert [len(row.response) for row in rows[:4]] == [10, 70_000, 200_000, 10]
    assert (rows[4].line, rows[4].message) == (14, "a row must be a JSON object")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    content = "answer\n" + "A plain answer.\n" * 20_000 + "The café’s façade was naïve.\n"
    assert read("r.csv", content.encode(encoding))[-1].response == "The café’s façade was naïve."


def test_one_damaged_line_garbles_no_other():
    line = '{"response": "It’s a café."}\n'.encode()
    first, damaged, last = read("r.jsonl", line + line[:17] + b"\n" + line)
    assert first.response == last.response == "It’s a café."
    assert isinstance(damaged, BrokenRow)


def test_an_answer_cut_inside_an_emoji_is_still_checked():
    (row,) = read("r.jsonl", json.dumps({"response": "A \ud83d", "contexts": ["B \ud83d", {"text": "C \ud83d"}]}))
    assert (row.response, row.contexts) == ("A \ufffd", ("B \ufffd", Page(text="C \ufffd")))


def test_a_table_as_a_spreadsheet_saves_it():
    rows = read("r.csv", "sep=;\r\nExport, March;;\r\n;;\r\n ID ;Answer;\r\n007;One, two.;\r\n;;\r\n;Three.;\r\n")
    assert essence(rows) == [("007", "", "One, two.", None), (2, "", "Three.", None)]


@pytest.mark.parametrize(
    ("cell", "contexts"),
    [
        ("", ()),
        ("[]", ()),
        ("One passage | with a bar.", ("One passage | with a bar.",)),
        ("[1] A passage [2]", ("[1] A passage [2]",)),
        ("['a' \"b's\"\n 'c']", ("a", "b's", "c")),
        ("[{'text': 'a', 'title': None}]", (Page(text="a"),)),
    ],
)
def test_contexts_in_a_cell(cell, contexts):
    assert read("r.csv", as_csv([("answer", "contexts"), ("A.", cell)]))[0].contexts == contexts


def test_claims_and_pages_may_be_objects():
    row = {"claims": ["A.", {"text": "B.", "spans": [[0, 2]]}], "contexts": [{"text": "C.", "url": "u", "score": 1}]}
    (got,) = read("r.jsonl", json.dumps(row))
    assert (got.response, got.claims) == (None, ("A.", Claim(text="B.", spans=((0, 2),))))
    assert got.contexts == (Page(text="C.", url="u"),)


def test_ids_keep_their_type():
    rows = read("r.jsonl", "\n".join(f'{{"id": {each}, "response": ""}}' for each in ("0", "1", '"1"', "1.0", "null")))
    assert [repr(row.id) for row in rows] == ["0", "1", "'1'", "1.0", "5"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"response": "cut', "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('["A."]', "must be a JSON object"),
        ('{"output": "A."}', "no response and no claims"),
        ('{"response": NaN}', "no response and no claims"),
        ('{"response": ["A."]}', "response must be a string"),
        ('{"id": true, "response": "A."}', "id must be a string or a number"),
        ('{"response": "A.", "contexts": [{"text": "a", "url": 1}]}', "contexts, item 1, `url`"),
        ('{"response": "A.", "contexts": ["a", 3]}', "contexts, item 2"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_row_names_its_line_and_the_rest_go_on(line, message):
    first, broken, last = read("r.jsonl", f'{{"response": "A."}}\n\n{line}\n{{"response": "B."}}')
    assert (first.response, last.response, last.id) == ("A.", "B.", 3)
    assert (broken.id, broken.line) == (2, 3)
    assert message in broken.message


def test_a_broken_row_takes_no_other_rows_id():
    rows = read("r.jsonl", '{"id": 0, "response": ""}\nnonsense\n{"id": 2, "response": ""}\n{"id": "x"}')
    assert [row.id for row in rows] == [0, None, 2, "x"]


def test_a_stray_quote_or_comma_costs_one_row():
    rows = read("r.csv", 'id,answer\na,"two\nlines"\nb,"unclosed\nc,Fine.\nd,one, two\ne,"Fine."\n')
    assert [(row.line, isinstance(row, BrokenRow)) for row in rows] == [(2, 0), (4, 1), (5, 0), (6, 1), (7, 0)]


def test_an_overlong_line_is_one_broken_row(monkeypatch):
    monkeypatch.setattr(formats, "MAX_ROW_CHARACTERS", 50)
    long, short = read("r.jsonl", json.dumps({"response": "x" * 200}) + '\n{"response": "A."}')
    assert "longer than" in long.message
    assert (short.line, short.response) == (2, "A.")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.jsonl", '{"id": "a", "response": ""}\n' * 2, 'the id "a" is repeated, on lines 1 and 2'),
        ("r.jsonl", '{"id": 2, "response": ""}\n{"response": ""}', "without an id takes its number"),
        ("r.jsonl", "\n", "no rows"),
        ("r.json", "[]", "no rows"),
        ("r.json", '[{"response": "A."},\n{"response": A}]', "line 2: not valid JSON"),
        ("r.json", '[{"response": "A."},', "cut off"),
        ("r.csv", "id,output\n1,A.", "--field response=COLUMN"),
        ("r.csv", b"PK\x03\x04" + bytes(range(256)) * 8, "not text"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_fault_of_the_whole_file_is_refused_before_any_row(name, content, message):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        read_rows(Path(name))
