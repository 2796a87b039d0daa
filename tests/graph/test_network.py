from dataclasses import replace
from importlib.util import find_spec

import pytest
import torch

from longcheck.errors import InputError
from longcheck.evidence.guards import AllowedStances
from longcheck.evidence.nodes import ClaimGraph, EvidenceNode, ReferenceNode
from longcheck.evidence.reader import NliResult
from longcheck.graph.batching import batch_graphs
from longcheck.graph.inputs import NEIGHBOUR_SIZE, NLI_SIZE
from longcheck.graph.messages import DglEdges, TorchEdges
from longcheck.graph.weights import SHIPPED_NESTED_WEIGHTS, SHIPPED_WEIGHTS, load_weights, save_weights
from longcheck.models.reader_adapter import SHIPPED_READER, load_reader_adapter
from longcheck.records import Passage
from longcheck.settings import Settings


@pytest.fixture
def network():
    torch.manual_seed(0)
    return load_weights(SHIPPED_WEIGHTS)[0].requires_grad_(False)


def node(*, context=True, references=1):
    cited = tuple(ReferenceNode("u", "t", True, torch.rand(NEIGHBOUR_SIZE)) for _ in range(references))
    around = torch.rand(NEIGHBOUR_SIZE) if context else None
    nli = NliResult("text", torch.rand(3), torch.randn(768), (), (0.5,))
    lead, relevance, features = Passage("text", "url"), torch.randn(1).item(), torch.rand(NLI_SIZE)
    return EvidenceNode("claim", (lead,), lead, relevance, 0.5, (), AllowedStances(), nli, features, around, cited)


def run(network, *graphs, edges=TorchEdges):
    return network(batch_graphs([graph.as_input() for graph in graphs], edges))


@pytest.mark.skipif(not find_spec("dgl"), reason="DGL has no wheel for this Python")
@pytest.mark.parametrize("neighbours", [True, False])
def test_dgl_and_plain_torch_agree(network, neighbours):
    bare = {"context": False, "references": 0}
    nodes = (node(references=2), node(**bare), node(context=False)) if neighbours else (node(**bare),)
    graphs = ClaimGraph(nodes), ClaimGraph(nodes[:1])
    torch.testing.assert_close(vars(run(network, *graphs, edges=DglEdges)), vars(run(network, *graphs)))


def test_a_claim_is_not_swayed_by_others_in_its_batch(network):
    graph, other = (ClaimGraph((node(), node())) for _ in range(2))
    torch.testing.assert_close(run(network, other, graph).verdicts[1], run(network, graph).verdicts[0])


@pytest.mark.parametrize("changed", ["context", "references", "sibling"])
def test_every_kind_of_neighbour_reaches_a_passage(network, changed):
    first, second = node(), node()
    altered = (
        (first, node()) if changed == "sibling" else (replace(first, **{changed: getattr(node(), changed)}), second)
    )
    before, after = (run(network, ClaimGraph(nodes)).stances[0] for nodes in ((first, second), altered))
    assert not torch.allclose(before, after, atol=1e-4)


def test_authority_decides_between_equal_passages(network):
    doubted = node()
    trusted, low = run(network, ClaimGraph((replace(doubted, authority=0.9), doubted))).shares
    assert trusted > low


def test_the_shipped_weights_are_small_and_name_their_encoders():
    note, settings = load_weights(SHIPPED_WEIGHTS)[1], Settings()
    assert (note.nli_model, note.rerank_model) == (settings.nli_model, settings.rerank_model)
    assert note.reader == load_weights(SHIPPED_NESTED_WEIGHTS)[1].reader == load_reader_adapter(SHIPPED_READER).digest
    assert sum(path.stat().st_size for path in (SHIPPED_WEIGHTS, SHIPPED_NESTED_WEIGHTS, SHIPPED_READER)) < 15_000_000


def test_weights_of_a_later_format_or_of_none_are_refused(network, tmp_path):
    note = load_weights(SHIPPED_WEIGHTS)[1]
    save_weights(tmp_path / "later", network, note.model_copy(update={"format": 3}))
    (tmp_path / "text").write_text("no weights")
    for name, problem in {"later": "newer release", "text": "cannot read", "absent": "cannot read"}.items():
        with pytest.raises(InputError, match=problem):
            load_weights(tmp_path / name)
