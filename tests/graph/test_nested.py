import json
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors import safe_open

import longcheck
from longcheck.cli import main
from longcheck.evidence.guards import AllowedStances
from longcheck.evidence.nodes import ClaimGraph, EvidenceNode, ReferenceNode
from longcheck.evidence.reader import NliResult
from longcheck.graph.inputs import NEIGHBOUR_SIZE, NLI_SIZE
from longcheck.graph.nested import NestedEncoder
from longcheck.graph.weights import SHIPPED_NESTED_WEIGHTS, SHIPPED_WEIGHTS, load_weights, save_weights
from longcheck.models.hub import model_folder
from longcheck.models.layered import LayeredEncoder
from longcheck.models.runtime import Runtime
from longcheck.records import Passage
from longcheck.settings import NESTED_MODEL, Settings

CLAIM = "The Esk Mill opened in 1854."
NLI = NliResult("", torch.zeros(3), torch.zeros(768), (), (0.5,))
OTHER = "Herons nest in the reeds below the weir."


@pytest.fixture(scope="module")
def folder():
    return model_folder(NESTED_MODEL, offline=False, notify=print)


@pytest.fixture(scope="module")
def frozen(folder):
    return LayeredEncoder(folder, Runtime("cpu", torch.float32))


@pytest.fixture
def attention():
    return load_weights(SHIPPED_NESTED_WEIGHTS)[0].nested


def node(text="It opened in 1854.", context="", references=(), claim=CLAIM):
    features = torch.zeros(NEIGHBOUR_SIZE)
    cited = tuple(ReferenceNode("url", each, True, features) for each in references)
    passage = Passage(text, "url", before=context)
    own, around = torch.zeros(NLI_SIZE), features if context else None
    return EvidenceNode(claim, (passage,), passage, 0.0, 0.5, (), AllowedStances(), NLI, own, around, cited)


def graph(*nodes):
    return ClaimGraph(nodes).as_input()


def full_graph(context="The Esk Mill ground oats.", reference="A list of mills.", sibling="It closed.", claim=CLAIM):
    return graph(node(context=context, references=["The parish book.", reference], claim=claim), node(sibling))


@pytest.mark.parametrize("changed", ["context", "reference", "sibling", "claim"])
def test_changing_one_text_alone_changes_the_evidence_vector(frozen, attention, changed):
    encoder = NestedEncoder(frozen, attention)
    before, after = (encoder.read([each]).evidence[0] for each in (full_graph(), full_graph(**{changed: OTHER})))
    assert (before - after).abs().max() > 1e-3


def test_with_no_neighbours_or_no_messages_it_is_the_plain_encoder(folder, frozen, attention):
    from transformers import AutoModel, AutoTokenizer

    texts = ["It opened in 1854.", "The mill, which stands by the river [SEP] was opened much later than planned."]
    tokens = AutoTokenizer.from_pretrained(folder)(
        [CLAIM] * 2, texts, padding=True, split_special_tokens=True, return_tensors="pt"
    )
    plain = AutoModel.from_pretrained(folder)(**tokens).last_hidden_state[:, 0]
    alone = NestedEncoder(frozen, attention).read([graph(node(text)) for text in texts])
    unheard = NestedEncoder(frozen, attention, messages=False).read([full_graph(sibling=texts[1])])
    for found in (alone, unheard):
        torch.testing.assert_close(found.evidence, plain, atol=1e-4, rtol=0)


def test_a_graph_is_not_swayed_by_others_in_its_batch(frozen, attention):
    graphs = [graph(node(OTHER * 40, "A weir.", ["Birds."])), graph(node()), full_graph()]
    first, bare, last = (NestedEncoder(frozen, attention).read([each]) for each in graphs)
    encoder = NestedEncoder(frozen, attention)
    contexts_then_references = torch.cat([first.drawn[:1], last.drawn[:1], first.drawn[1:], last.drawn[1:]])
    expected = torch.cat([first.evidence, bare.evidence, last.evidence]), contexts_then_references
    for in_use_or_in_training in (encoder.read(graphs), encoder.encode(encoder.prepare(graphs))):
        torch.testing.assert_close(tuple(in_use_or_in_training), expected, atol=1e-4, rtol=0)
    assert (contexts_then_references > 0).all()


def test_nothing_is_read_twice(frozen, attention, monkeypatch):
    texts, embed = [], frozen.embed
    monkeypatch.setattr(frozen, "embed", lambda some: texts.extend(some) or embed(some))
    encoder = NestedEncoder(frozen, attention)
    encoder.read([full_graph()])
    texts.clear()
    encoder.read([replace(full_graph(), together=torch.ones(NLI_SIZE)), full_graph(sibling=OTHER)])
    assert texts == [(CLAIM, "It opened in 1854."), (CLAIM, OTHER)]


def test_every_graph_part_gets_a_gradient_through_the_frozen_layers(frozen, attention):
    encoder = NestedEncoder(frozen, attention)
    encoder.encode(encoder.prepare([full_graph()])).evidence[0, 0].backward()
    assert all(each.grad.isfinite().all() and each.grad.any() for each in attention.parameters())


def test_the_shipped_nested_weights_decide_a_check():
    page = {"text": f"# Mills of the valley\n\n{CLAIM}", "links": ["https://mills.example/"]}
    claims = [CLAIM, "The Esk Mill opened in 1921.", "The Brack Bridge is made of iron."]
    report = longcheck.Checker(graph_encoder="nested").check(claims=claims, contexts=[longcheck.Page(**page)])
    assert [claim.verdict for claim in report.claims] == ["supported", "refuted", "unverifiable"]
    evidence = report.claims[0].evidence[0]
    assert 0 < evidence.context_attention < 1
    assert 0 < evidence.references[0].attention < 1
    assert (report.calibrated, report.models["nested"]) == (True, NESTED_MODEL)
    assert report.settings["graph_encoder"] == "nested"
    assert SHIPPED_NESTED_WEIGHTS.stat().st_size < 5_000_000


@pytest.mark.parametrize(("asked", "weights"), [("nested", SHIPPED_WEIGHTS), ("stacked", SHIPPED_NESTED_WEIGHTS)])
def test_weights_for_the_other_encoder_are_refused(asked, weights):
    with pytest.raises(longcheck.InputError, match=f"not {asked}"):
        longcheck.Checker(graph_encoder=asked, weights=weights).check(claims=[CLAIM], contexts=[CLAIM])


def test_stacked_settings_and_weights_are_stored_as_before():
    for settings in (Settings(), Settings(graph_encoder="stacked")):
        assert "graph_encoder" not in settings.for_report()
    save_weights(Path("again"), *load_weights(SHIPPED_WEIGHTS))
    old, new = (safe_open(path, framework="pt") for path in (SHIPPED_WEIGHTS, "again"))
    assert old.keys() == new.keys()
    assert json.loads(old.metadata()["longcheck"]) == json.loads(new.metadata()["longcheck"])


@pytest.mark.parametrize("flags", [[], ["--graph-encoder", "nested"]])
def test_download_fetches_the_extra_model_only_when_it_is_chosen(flags, monkeypatch):
    asked = []
    monkeypatch.setattr("longcheck.models.hub.model_folder", lambda name, **_: asked.append(name))
    assert main(["download", *flags]) == 0
    assert (NESTED_MODEL in asked) == bool(flags)
