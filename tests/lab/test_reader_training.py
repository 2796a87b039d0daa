"""`train-reader`, on a tiny NLI model with random weights."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
import torch
from transformers import BertConfig, BertForSequenceClassification

import longcheck
from longcheck.cli import main
from longcheck.lab.packs import LabelledAnswer
from longcheck.lab.reader.examples import ReaderExample
from longcheck.lab.reader.fitting import fit_reader
from longcheck.lab.reader.trainable import TrainableReader
from longcheck.lab.statements import extractor, statements_of
from longcheck.models.encoders import CrossEncoder
from longcheck.models.hub import model_folder
from longcheck.models.reader_adapter import ReaderAdapter, ReaderMetadata, load_reader_adapter
from longcheck.models.runtime import Runtime
from longcheck.settings import Settings

NAMES = "Arden Brack Colm Dray Esk Farrow Garth Holt Ister Jarrow".split()
RIGHT = ReaderExample(kind="k", premise="The mill is old.", claim="It is old.", verdicts=("supported",), wrong=())
WRONG = ReaderExample(kind="k", premise="The mill is old.", claim="It is new.", verdicts=("refuted",), wrong=((6, 9),))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nli")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_hidden_layers": 3, "num_attention_heads": 2}
    labels = dict(enumerate(["entailment", "neutral", "contradiction"]))
    BertForSequenceClassification(BertConfig(**sizes, id2label=labels, initializer_range=0.2)).save_pretrained(folder)
    shutil.copy(model_folder(Settings().rerank_model, offline=False, notify=print) / "tokenizer.json", folder)
    return folder


@pytest.fixture
def pack(tmp_path):
    rows = []
    for at, name in enumerate(NAMES):
        source = f"{name} Mills bought 40 looms in the spring. {name} Mills pays its weavers every week."
        row = {"source": name, "contexts": [source], "response": source, "errors": []}
        error = {"span": [len(name) + 14, len(name) + 16], "kind": "conflict"}
        rows += [row, row | {"response": source.replace("40", str(50 + at)), "errors": [error]}]
    (tmp_path / "mills").mkdir()
    (tmp_path / "mills/answers.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    return "mills"


def test_marked_errors_are_carried_to_the_sentence_and_to_its_claims():
    response = "Ida Marsh is a baker. She studied law and moved to Rome."
    answer = LabelledAnswer(
        source=1, response=response, contexts=["x"], errors=[{"span": (51, 55), "kind": "conflict"}]
    )
    right, wrong = statements_of(answer, extractor(longcheck.Checker())(answer))
    assert (right.verdicts, wrong.verdicts) == (("supported",), ("refuted",))
    assert (wrong.text, [wrong.text[slice(*span)] for span in wrong.wrong]) == (
        "Ida Marsh studied law and moved to Rome.",
        ["Rome"],
    )
    assert [part.is_right for part in wrong.parts] == [True, False]


def test_what_is_learned_is_what_the_merged_model_gives(model):
    reader = TrainableReader("tiny", model, 0)
    fit_reader(reader, [RIGHT, WRONG] * 600, 0, Path("checkpoint"), lambda *_: None)
    adapter = ReaderAdapter(reader.tensors(), ReaderMetadata(nli_model="tiny", training={}))
    adapter.save(Path("adapter"))
    encoder = CrossEncoder(model, Runtime("cpu", torch.float32), adapter=load_reader_adapter(Path("adapter")))
    right, wrong = encoder.encode([(each.premise, each.claim) for each in (RIGHT, WRONG)])
    assert (right.logits.argmax(), wrong.logits.argmax()) == (0, 2)
    of_the_claim = wrong.tokens[wrong.tokens[:, 0] == 1]
    assert of_the_claim[of_the_claim[:, 3].argmax(), 1:3].tolist() == [6, 9]


def test_a_stopped_run_resumes_to_the_same_adapter(model):
    def stop(done, total):
        if done == 7:
            raise KeyboardInterrupt

    examples, steps = [RIGHT, WRONG] * 50, []
    unbroken, stopped, resumed = (TrainableReader("tiny", model, 0) for _ in range(3))
    fit_reader(unbroken, examples, 0, Path("unbroken"), lambda *_: None)
    with pytest.raises(KeyboardInterrupt):
        fit_reader(stopped, examples, 0, Path("stopped"), stop)
    fit_reader(resumed, examples, 0, Path("stopped"), lambda done, total: steps.append(done))
    assert steps == [6, 7, 8, 9]
    torch.testing.assert_close(resumed.tensors(), unbroken.tensors())


def test_a_trained_reader_gets_its_own_graph_and_serves_a_check(model, pack, capsys):
    tiny = ["--nli-model", str(model)]
    assert main(["train-reader", f"{pack}=20", "--constructed", "10", "--out", "reader", *tiny]) == 0
    metadata = json.loads(capsys.readouterr().out)
    assert 10 <= metadata["packs"]["mills"] < metadata["training"]["examples"]
    shutil.copytree(pack, "other")
    assert main(["train", "other=20", "--calibrate-on", pack, "--out", "graph", "--reader", "reader", *tiny]) == 0
    text = "Esk Mills bought 40 looms."
    report = longcheck.check(text, contexts=[text], nli_model=str(model), reader="reader", weights="graph")
    assert (report.models["reader"], report.calibrated) == (load_reader_adapter(Path("reader")).digest, True)
    with pytest.raises(longcheck.InputError, match="belongs to --nli-model"):
        longcheck.check(text, contexts=[text], reader="reader")
    plain = longcheck.check(text, contexts=[text], nli_model=str(model))
    assert ("reader" in plain.models, plain.calibrated) == (False, False)


@pytest.mark.parametrize(("argument", "cause"), [("mills", "say how many"), (".=5", "is no pack")])
def test_a_bad_pack_is_refused(model, pack, argument, cause, capsys):
    assert main(["train-reader", argument, "--out", "reader", "--nli-model", str(model)]) == 2
    assert cause in capsys.readouterr().err
