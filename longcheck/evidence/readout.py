"""From a claim's graph to numbers: by the trained network, or passage by passage without it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import torch

from longcheck.evidence.nodes import ClaimGraph, EvidenceNode
from longcheck.graph.batching import batch_graphs
from longcheck.graph.messages import default_edges
from longcheck.graph.nested import NestedEncoder
from longcheck.graph.network import EvidenceNetwork, Output
from longcheck.graph.weights import Calibrations
from longcheck.models.layered import LayeredEncoder


@dataclass(frozen=True, slots=True)
class NodeScore:
    stances: tuple[float, ...]
    """The probabilities of supports, neutral and refutes."""
    quality: float
    share: float | None = None
    context_attention: float | None = None
    reference_attention: tuple[float | None, ...] = ()


@dataclass(frozen=True, slots=True)
class GraphScore:
    supported: float
    refuted: float
    nodes: tuple[NodeScore, ...]


class Readout(Protocol):
    @property
    def calibrations(self) -> Calibrations: ...

    def score(self, graphs: Sequence[ClaimGraph]) -> list[GraphScore]: ...


def quality_of(relevance: float, explicitness: float, authority: float) -> float:
    return (0.6 * relevance + 0.4 * explicitness) * math.sqrt(authority)


class NetworkReadout:
    def __init__(
        self, network: EvidenceNetwork, calibrations: Calibrations, frozen: LayeredEncoder | None = None
    ) -> None:
        """A nested network needs the `frozen` encoder that it was trained in."""
        self._network = network
        self._nested = NestedEncoder(frozen, network.nested, messages=network.messages) if frozen else None
        self.calibrations = calibrations

    @torch.no_grad()
    def output(self, graphs: Sequence[ClaimGraph]) -> Output:
        inputs = [graph.as_input() for graph in graphs]
        nested = self._nested.read(inputs) if self._nested else None
        output: Output = self._network(batch_graphs(inputs, default_edges()), nested)
        return output

    def score(self, graphs: Sequence[ClaimGraph]) -> list[GraphScore]:
        if not graphs:
            return []
        output = self.output(graphs)
        nodes = [node for graph in graphs for node in graph.nodes]
        stances, merits = output.stances.softmax(-1).tolist(), output.merits.sigmoid().tolist()
        drawn = iter(output.drawn.tolist())
        contexts = [None if node.context is None else next(drawn) for node in nodes]
        scores = (
            NodeScore(
                stances=tuple(stances[at]),
                quality=quality_of(merits[at][0], merits[at][1], node.authority),
                share=output.shares[at].item(),
                context_attention=contexts[at],
                reference_attention=tuple(next(drawn) for _ in node.references),
            )
            for at, node in enumerate(nodes)
        )
        verdicts = [
            self.calibrations.of(own=graph.is_own).probabilities(logits).tolist()
            for graph, logits in zip(graphs, output.verdicts, strict=True)
        ]
        return [
            GraphScore(supported, refuted, tuple(islice(scores, len(graph.nodes))))
            for graph, (supported, _, refuted) in zip(graphs, verdicts, strict=True)
        ]


class PlainReadout:
    """Needs no training, so it serves any encoders: the best entailment wins, and else the best contradiction."""

    calibrations = Calibrations()

    def score(self, graphs: Sequence[ClaimGraph]) -> list[GraphScore]:
        return [self._score(graph) for graph in graphs]

    def _score(self, graph: ClaimGraph) -> GraphScore:
        stances: Sequence[list[float]] = [_allowed_stances(node) for node in graph.nodes]
        supported = max(each[0] for each in stances)
        # The NLI model calls much that is merely off the subject a contradiction.
        contradicted = max(each[2] * _relevance(node) for each, node in zip(stances, graph.nodes, strict=True))
        scores = [
            NodeScore(
                tuple(each),
                quality_of(_relevance(node), max(each[0], each[2] * _relevance(node)), node.authority),
                reference_attention=(None,) * len(node.references),
            )
            for each, node in zip(stances, graph.nodes, strict=True)
        ]
        return GraphScore(supported, contradicted * (1 - supported), tuple(scores))


def _allowed_stances(node: EvidenceNode) -> list[float]:
    supports, _, refutes = node.nli.stances.tolist()
    supports, refutes = supports * node.allowed.may_support, refutes * node.allowed.may_refute
    return [supports, 1 - supports - refutes, refutes]


def _relevance(node: EvidenceNode) -> float:
    return 1 / (1 + math.exp(-node.relevance / 2))
