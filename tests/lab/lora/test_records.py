import gzip
import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from longcheck.cache import Cache
from longcheck.evidence.pool import Pool
from longcheck.lab.lora.alpaca import AlpacaRecord
from longcheck.models.chat import Chat, ChatReply, Message
from longcheck.records import Evidence
from longcheck.settings import Settings
from longcheck.verify.llm import LlmReasoner
from longcheck.verify.llm_stated import read_assessment
from longcheck.verify.reasoner import ReasonerInput

RATINGS = ["true", "mostly-true", "half-true", "barely-true", "false", "pants-fire"]
LIAR = [{"claim": f'"The café tax rose {at} times, he said.', "label": label} for at, label in enumerate(RATINGS)]
TABLE = "".join(f"{at}.json\t{row['label']}\t{row['claim']}\ttaxes\ta-mayor\n" for at, row in enumerate(LIAR))
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in LIAR)
BRIDGE, OWL = "https://example.org/bridge", "https://example.org/owl"
PACK = [
    {
        "claim": "The Harrow Bridge opened in 1902.",
        "label": False,
        "evidence": [
            {"url": BRIDGE, "text": "It opened in 1907.", "stance": "refute"},
            {"url": BRIDGE, "text": "It is green.", "stance": "Irrelevant"},
        ],
    },
    {
        "claim": "The Fen owl is rare and deaf.",
        "label": False,
        "verdict": "unverifiable",
        "evidence": [{"url": OWL, "text": "The Fen owl is rare.", "stance": "partially-support"}],
    },
]


@pytest.fixture
def pack(tmp_path):
    (tmp_path / "claims.jsonl").write_text("".join(json.dumps(row) + "\n" for row in PACK))
    page = {"url": BRIDGE, "title": "Harrow Bridge", "text": "It opened in 1907."}
    (tmp_path / "pages.jsonl.gz").write_bytes(gzip.compress(json.dumps(page).encode()))
    return tmp_path


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("train.tsv", TABLE.encode()),
        ("train.tsv", (TABLE + "\t\t\t\t\n\n").replace("\n", "\r\n").encode("utf-16")),
        ("train.tsv", TABLE.replace("pants-fire", "Pants Fire ").encode("cp1252")),
        ("train.tsv", TABLE.replace('"The', '"""The').replace("said.", 'said."').encode()),
        ("train.jsonl", LINES.encode("utf-8-sig")),
        ("train.jsonl.gz", gzip.compress(LINES.encode())),
        ("train.json", json.dumps(LIAR, indent=4).encode()),
    ],
    ids=["table", "windows", "typed", "spreadsheet", "lines", "gzip", "array"],
)
def test_six_ratings_become_two_answers_however_the_file_is_saved(name, data, records_from, tmp_path):
    Path(name).write_bytes(data)
    records = records_from(name)
    assert [each["output"] for each in records] == ["True", "True", "False", "False", "False", "False"]
    assert all(row["claim"] in each["instruction"] for row, each in zip(LIAR, records, strict=True))
    assert records_from(tmp_path) == records


def test_liar_raw_gives_its_marked_sentences_and_never_its_ruling(records_from):
    sentences = [{"sent": "Fares doubled in May.", "is_evidence": 1}, {"sent": "Subscribe now.", "is_evidence": 0}]
    report = {"report_id": 7, "link": "https://example.org/a", "content": "All of it.", "tokenized": sentences}
    row = {"event_id": "1.json", "claim": "Fares fell.", "label": "pants-fire", "explain": "We rate it absurd."}
    Path("train.json").write_text(json.dumps([row | {"reports": [report, report]}]))
    known, shown = records_from("train.json")
    assert "<evidence>" not in known["instruction"]
    assert "<evidence>Fares doubled in May.</evidence>" in shown["instruction"]
    assert (known["output"], shown["output"]) == ("False", "False")
    assert "absurd" not in json.dumps([known, shown])


def test_a_pack_teaches_unknown_for_partial_and_stray_evidence(pack, records_from):
    def gist(record):
        words = [word for word in ("1902", "deaf", "1907", "rare.", "green") if word in record["instruction"]]
        return *words, record["output"]

    assert [gist(each) for each in records_from(pack)] == [
        ("1902", "False"),
        ("1902", "1907", "False"),
        ("1902", "rare.", "Unknown"),
        ("deaf", "rare.", "Unknown"),
        ("deaf", "1907", "Unknown"),
    ]


class Listener:
    identity = "listener"

    def __init__(self):
        self.prompts = []

    def complete(self, request):
        self.prompts.append(request.messages)
        return ChatReply(text='{"label": "false", "confidence": 0.1}', first_tokens={"Unknown": 1.0})


@pytest.mark.parametrize("confidence", ["probability", "stated"])
def test_the_prompts_are_those_that_the_agent_sends(confidence, pack, records_from):
    known, shown, *_ = map(AlpacaRecord.model_validate, records_from(pack, "--confidence", confidence))
    passage = Evidence(text="It opened in 1907.", url=BRIDGE, title="Harrow Bridge", stance="refutes", quality=0.9)
    for record, evidence in [(known, ()), (shown, (passage,))]:
        chat = Chat(model := Listener(), Cache(pack / "cache", enabled=False))
        reasoner = LlmReasoner(chat, Settings(confidence=confidence), knowledge=not evidence)
        reasoner.assess([ReasonerInput(PACK[0]["claim"], Pool(evidence))])
        assert record.messages in model.prompts


def test_a_stated_answer_reads_back_as_its_label_and_proof(pack, records_from):
    _, shown, stray, *_ = records_from(pack, "--confidence", "stated")
    settled, unsettled = (read_assessment(ChatReply(text=each["output"]), shown=1) for each in (shown, stray))
    assert (settled.stances, settled.confidence) == ({0: "refutes"}, 0.9)
    assert (unsettled.stances, unsettled.confidence) == ({}, 0.2)
    assert shown["output"][: shown["taught_characters"]].endswith('"passages": [1],')


def test_an_unsettled_claim_keeps_its_label_as_the_best_guess(records_from):
    records = records_from([PACK[0] | {"label": True}, PACK[1]], "--confidence", "stated")
    replies = [json.loads(each["output"]) for each in records]
    assert [(each["label"], each["confidence"]) for each in replies] == [
        ("true", 0.9),
        ("true", 0.9),
        ("true", 0.2),
        ("false", 0.2),
        ("false", 0.2),
    ]


def test_alpaca_records_are_taken_as_they_are(pack, records_from):
    (record,) = records_from([{"instruction": "Add.", "input": "2 and 2", "output": "4", "system": None}])
    assert AlpacaRecord(**record).messages == (Message(role="user", content="Add.\n2 and 2"),)
    assert record["output"] == "4"
    ours = records_from(pack)
    assert records_from(ours) == ours


@given(st.booleans(), st.lists(st.text(), max_size=3), st.text(st.characters(categories=["L"]), min_size=1))
def test_a_prompt_survives_the_alpaca_form(with_system, earlier, last):
    turns = [("system", "Be brief.")] * with_system
    turns += [(role, text) for text in earlier for role in ("user", "assistant")]
    messages = tuple(Message(role=role, content=text) for role, text in [*turns, ("user", last)])
    stored = AlpacaRecord.answering(messages, "True").model_dump_json()
    assert AlpacaRecord.model_validate_json(stored).messages == messages


def test_a_sample_is_seeded_and_even(records_from):
    rows = [{"claim": f"Tax {at} rose.", "label": at < 10} for at in range(60)]
    sample = records_from(rows, "--sample", "12")
    assert Counter(each["output"] for each in sample) == {"True": 6, "False": 6}
    assert records_from(rows, "--sample", "12") == sample != records_from(rows, "--sample", "12", "--seed", "1")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jsonl", b"", "nothing to train on"),
        ("a.jsonl", b'{"claim": "A.", "label": "full-flop"}', "line 1: label: 'full-flop' is none of"),
        ("a.jsonl", b'{"claim": "A.", "label": true}\n{"label": true}', "line 2: claim"),
        ("a.jsonl", b'{"claim": "A.", "label": true}\n{"claim": ', "line 2: not valid JSON"),
        ("a.jsonl", b'{"instruction": "Add."}', "line 1: output"),
        ("a.jsonl", b'{"instruction": " ", "output": "4"}', "both empty"),
        ("a.json", b'[{"claim": "A.", "label": true}', "cut off"),
        ("a.csv", b"claim,label\nA.,true\n", "between tabs"),
        ("a.tsv", b"LIAR, training set\t\t\t\n" + TABLE.encode(), "line 1: neither a JSON object nor LIAR's"),
        ("a.jsonl", b'{"prompt": "Add.", "completion": "4"}', "or instruction and output, are missing"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-9], "gzip"),
    ],
    ids=range(11),
)
def test_bad_data_is_refused_with_its_cause(name, data, cause, refusal):
    Path(name).write_bytes(data)
    assert cause in refusal("finetune", name, "--records", "out.jsonl")
    assert not Path("out.jsonl").exists()


def test_bad_options_are_refused_before_any_work(pack, refusal):
    assert "--out" in refusal("finetune", pack)
    assert "hf:" in refusal("finetune", pack, "--out", "adapter", "--model", "qwen3:8b")
    assert "there are 5" in refusal("finetune", pack, "--records", "-", "--sample", 6)
    assert "an input" in refusal("finetune", pack, "--records", pack / "claims.jsonl")
    assert "an input" in refusal("finetune", pack, "--records", pack / "pages.jsonl.gz")
    Path("short_knowledge.j2").write_text('{% call message("user") %}{{ claim }}{% endcall %}' * 2)
    assert "alternate" in refusal("finetune", pack, "--records", "-", "--prompts", ".")


@pytest.mark.parametrize("records", ["runs", "runs/a", "runs/a/checkpoint.pt", "runs/a/adapter_model.safetensors"])
def test_the_records_cannot_take_the_adapters_place(records, pack, qwen, refusal):
    assert "path" in refusal("finetune", pack, "--model", f"hf:{qwen}", "--out", "runs/a", "--records", records)
    assert not Path("runs").exists()


def test_the_records_are_not_written_over_a_prompt(pack, refusal):
    Path("short_knowledge.j2").write_text("{{ claim }}")
    assert "an input" in refusal("finetune", pack, "--prompts", ".", "--records", "short_knowledge.j2")
    assert Path("short_knowledge.j2").read_text() == "{{ claim }}"
