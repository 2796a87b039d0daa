"""Several claims' graphs as one graph of tensors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import torch
from torch import Tensor

from longcheck.graph.inputs import NEIGHBOUR_SIZE, GraphInput
from longcheck.graph.messages import NODE_TYPES, DglEdges, Edges, TorchEdges


@dataclass(frozen=True)
class GraphBatch:
    evidence: Tensor
    extras: Tensor
    vectors: Tensor
    contexts: Tensor
    references: Tensor
    together: Tensor
    together_vectors: Tensor
    authority: Tensor
    claim_of: Tensor
    """For each evidence node, the number of its claim."""
    types: Tensor
    within: Edges
    """Among a claim's evidence nodes, and from every node to itself."""
    across: Edges
    """Both ways between an evidence node and its context and references, and from every node to itself."""


def batch_graphs(graphs: Sequence[GraphInput], edges: type[DglEdges] | type[TorchEdges]) -> GraphBatch:
    nodes = [node for graph in graphs for node in graph.nodes]
    neighbours = {
        "context": [(at, node.context) for at, node in enumerate(nodes) if node.context is not None],
        "reference": [(at, each) for at, node in enumerate(nodes) for each in node.references],
    }
    counts = {"evidence": len(nodes)} | {kind: len(found) for kind, found in neighbours.items()}
    loops = {(kind, kind): (list(range(count)), list(range(count))) for kind, count in counts.items()}
    across = dict(loops)
    for kind, found in neighbours.items():
        own, owners = list(range(len(found))), [at for at, _ in found]
        across |= {(kind, "evidence"): (own, owners), ("evidence", kind): (owners, own)}

    siblings: list[tuple[int, ...]] = []
    evidence, first = [], 0
    for graph in graphs:
        siblings += product(range(first, first + len(graph.nodes)), repeat=2)
        first += len(graph.nodes)
        best = max(node.relevance for node in graph.nodes)
        evidence += [[node.relevance / 5, (node.relevance - best) / 5] for node in graph.nodes]
    within = loops | {("evidence", "evidence"): ([a for a, _ in siblings], [b for _, b in siblings])}

    contexts, references = (
        torch.stack([features for _, features in found]) if found else torch.empty(0, NEIGHBOUR_SIZE)
        for found in neighbours.values()
    )
    return GraphBatch(
        evidence=torch.cat([torch.stack([node.features for node in nodes]), torch.tensor(evidence)], dim=1),
        extras=torch.stack([node.extras for node in nodes]),
        vectors=torch.stack([node.vector for node in nodes]),
        contexts=contexts,
        references=references,
        together=torch.stack([graph.together for graph in graphs]),
        together_vectors=torch.stack([graph.together_vector for graph in graphs]),
        authority=torch.tensor([node.authority for node in nodes]),
        claim_of=torch.tensor([at for at, graph in enumerate(graphs) for _ in graph.nodes]),
        types=torch.tensor([at for at, kind in enumerate(NODE_TYPES) for _ in range(counts[kind])]),
        within=edges(counts, within),
        across=edges(counts, across),
    )
