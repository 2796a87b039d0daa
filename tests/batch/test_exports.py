"""Rows in the shapes that other tools' exporters write."""

import csv
import json
from pathlib import Path

import pytest
from support.batches import write_rows

from longcheck.batch.rows import read_rows
from longcheck.records import Page


def both_formats(row):
    """As JSON Lines, and as a CSV whose cells are what Python prints."""
    with Path("r.csv").open("w", newline="") as file:
        csv.writer(file).writerows([row.keys(), row.values()])
    (first,), (second,) = read_rows(write_rows("r.jsonl", [row])), read_rows(Path("r.csv"))
    assert first.model_dump(exclude={"line"}) == second.model_dump(exclude={"line"})
    return first


def test_openai_s_messages():
    call = {"id": "1", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Where is the Varn Bridge?"},
        {"role": "assistant", "content": "In Harn."},
        {"role": "user", "content": [{"type": "text", "text": "When did it open?"}, {"type": "image_url"}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "It opened in 1932."},
        {"role": "assistant", "content": "In 1932."},
        {"role": "user", "content": "Thanks."},
    ]
    row = both_formats({"messages": messages})
    assert (row.response, row.contexts) == ("In 1932.", ("It opened in 1932.",))
    assert row.prompt == "User: Where is the Varn Bridge?\nAssistant: In Harn.\nUser: When did it open?"
    assert "only calls a tool" in both_formats({"messages": messages[:6]}).message


def test_ragas_s_multi_turn_sample():
    turns = [("human", "When?"), ("ai", ""), ("tool", "In 1932."), ("ai", "1932.")]
    row = both_formats({"user_input": [{"content": text, "metadata": None, "type": kind} for kind, text in turns]})
    assert (row.prompt, row.response, row.contexts) == ("When?", "1932.", ("In 1932.",))


@pytest.mark.parametrize(
    ("retrieved", "reference", "contexts"),
    [
        ("One.|Two.", "Gold.", ("One.", "Two.")),
        (None, "One.|Two.", ("One.", "Two.")),
        (None, ["One|two."], ("One|two.",)),
        ("|a|b|\n|--|--|\n|1|2|", None, ("|a|b|\n|--|--|\n|1|2|",)),
        ("deepeval_source=a.md,deepeval_context=One.", None, (Page(text="One.", title="a.md"),)),
    ],
)
def test_deepeval_s_contexts(retrieved, reference, contexts):
    row = {"input": "Q?", "actual_output": "A.", "retrieval_context": retrieved, "context": reference}
    assert both_formats(row).contexts == contexts


def test_langchain_s_documents_and_any_other_object():
    document = {"id": None, "metadata": {"source": "docs/a.csv", "row": 2}, "page_content": "One.", "type": "Document"}
    dumped = {"lc": 1, "kwargs": {"page_content": "Two.", "metadata": {"source": "https://example.org/", "title": "T"}}}
    record = {"order": 7, "status": "sent"}
    assert both_formats({"response": "A.", "contexts": [document, dumped, record]}).contexts == (
        Page(text="One.", title="a.csv"),
        Page(text="Two.", url="https://example.org/", title="T"),
        json.dumps(record),
    )
    printed = "[Document(metadata={'source': 'a.pdf'}, page_content='One.')]"
    assert both_formats({"response": "A.", "contexts": printed}).contexts == (Page(text="One.", title="a.pdf"),)
