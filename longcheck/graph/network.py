"""The heterogeneous graph attention network, from node features to stances, quality and a verdict."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, leaky_relu

from longcheck.graph.batching import GraphBatch
from longcheck.graph.inputs import EVIDENCE_SIZE, EXTRAS_SIZE, LOGIT_SCALE, NEIGHBOUR_SIZE, NLI_SIZE
from longcheck.graph.messages import NODE_TYPES, Edges, grouped_max, grouped_softmax
from longcheck.graph.nested import NestedAttention, NestedVectors

WIDTH, HEADS, DEPTH = 64, 4, 2
_VECTOR_WIDTH = 16
_DROPOUT = 0.15
_VECTOR_DROPOUT = 0.5


@dataclass(frozen=True)
class Output:
    """Stances and verdicts are logits for supports, neutral and refutes."""

    verdicts: Tensor
    stances: Tensor
    merits: Tensor
    """Each evidence node's logits for being relevant and being explicit."""
    shares: Tensor
    """Each evidence node's attention in its claim's verdict."""
    drawn: Tensor
    """The attention that each context node, then each reference node, drew from its evidence node."""


class GraphAttention(nn.Module):
    """GATv2 with a learned bias for the type of the node attended to. It starts in favour of evidence."""

    def __init__(self) -> None:
        super().__init__()
        self.sender = nn.Linear(WIDTH, WIDTH)
        self.receiver = nn.Linear(WIDTH, WIDTH)
        self.scorer = nn.Parameter(torch.randn(HEADS, WIDTH // HEADS) * 0.1)
        self.type_bias = nn.Parameter(torch.tensor([[float(kind == "evidence")] * HEADS for kind in NODE_TYPES]))
        self.update = _Update()

    def forward(self, nodes: Tensor, types: Tensor, edges: Edges) -> Tensor:
        sent, received = _heads(self.sender(nodes)), _heads(self.receiver(nodes))
        scores = (leaky_relu(sent[edges.source] + received[edges.target], 0.2) * self.scorer).sum(-1)
        gathered, _ = edges.attend(scores + self.type_bias[types[edges.source]], sent)
        updated: Tensor = self.update(nodes, gathered)
        return updated


class Fusion(nn.Module):
    """Asymmetric multi-head attention: context and references are keys and values, and only evidence is updated."""

    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(WIDTH, WIDTH) for _ in range(3))
        self.update = _Update()

    def forward(self, nodes: Tensor, evidence: int, edges: Edges) -> tuple[Tensor, Tensor]:
        queries, keys, values = (_heads(project(nodes)) for project in (self.query, self.key, self.value))
        scores = (queries[edges.target] * keys[edges.source]).sum(-1) / queries.shape[-1] ** 0.5
        gathered, weights = edges.attend(scores, values)
        drawn = nodes.new_zeros(len(nodes)).index_add(0, edges.source, weights.mean(1) * (edges.target < evidence))
        return self.update(nodes[:evidence], gathered[:evidence]), drawn[evidence:]


class EvidenceNetwork(nn.Module):
    def __init__(
        self, vector_size: int, *, messages: bool = True, nested_size: int | None = None, residual: bool = True
    ) -> None:
        """Without `messages` no node hears of another: the control that shows what the graph adds.

        With a `nested_size`, messages pass inside a Transformer of that width, and not in layers stacked here.
        A `residual` network only corrects the reader's stances. Weights of format 1 are not residual.
        """
        super().__init__()
        self.messages = messages
        self._residual = residual
        self._stacks = messages and not nested_size
        self.squeeze = nn.Sequential(nn.Dropout(_VECTOR_DROPOUT), nn.Linear(vector_size, _VECTOR_WIDTH))
        self.evidence = _perceptron(EVIDENCE_SIZE + _VECTOR_WIDTH + EXTRAS_SIZE * residual, WIDTH)
        self.together = _perceptron(NLI_SIZE + _VECTOR_WIDTH, WIDTH)
        if nested_size:
            self.nested = NestedAttention(nested_size)
            self.from_nested = nn.Linear(nested_size, WIDTH)
            self.joining = _Update()
        else:
            self.context = _perceptron(NEIGHBOUR_SIZE, WIDTH)
            self.reference = _perceptron(NEIGHBOUR_SIZE, WIDTH)
            self.within = nn.ModuleList(GraphAttention() for _ in range(DEPTH))
            self.across = nn.ModuleList(GraphAttention() for _ in range(DEPTH))
            self.fusion = Fusion()
        self.stance = nn.Linear(WIDTH, 3)
        self.merit = nn.Linear(WIDTH, 2)
        self.share = nn.Linear(WIDTH, 1)
        self.verdict = _perceptron(3 * WIDTH, 3)

    def forward(self, batch: GraphBatch, nested: NestedVectors | None = None) -> Output:
        extras = [batch.extras] if self._residual else []
        evidence = self.evidence(torch.cat([batch.evidence, self.squeeze(batch.vectors), *extras], dim=1))
        drawn = evidence.new_zeros(len(batch.types) - len(evidence))
        if nested:
            evidence, drawn = self.joining(evidence, self.from_nested(nested.evidence)), nested.drawn
        elif self._stacks:
            nodes = torch.cat([evidence, self.context(batch.contexts), self.reference(batch.references)])
            for within, across in zip(self.within, self.across, strict=True):
                nodes = across(within(nodes, batch.types, batch.within), batch.types, batch.across)
            evidence, drawn = self.fusion(nodes, len(evidence), batch.across)

        claims = len(batch.together)
        trust = batch.authority.clamp(min=0.05).log()[:, None]
        shares = grouped_softmax(self.share(evidence) + trust, batch.claim_of, claims)
        weighed = evidence.new_zeros(claims, WIDTH).index_add(0, batch.claim_of, shares * evidence)
        together = self.together(torch.cat([batch.together, self.squeeze(batch.together_vectors)], dim=1))
        verdicts = self.verdict(torch.cat([weighed, grouped_max(evidence, batch.claim_of, claims), together], dim=1))
        stances = self.stance(evidence)
        if self._residual:
            read = batch.evidence[:, 3:6] * LOGIT_SCALE
            stances = stances + read
            verdicts = verdicts.index_add(0, batch.claim_of, shares * read)
        return Output(verdicts, stances, self.merit(evidence), shares[:, 0], drawn)


class _Update(nn.Module):
    """A residual step that starts as the identity, so that messages must earn their place."""

    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.zeros_(self.mix.weight)
        nn.init.zeros_(self.mix.bias)

    def forward(self, nodes: Tensor, gathered: Tensor) -> Tensor:
        change: Tensor = self.dropout(self.mix(gelu(gathered.flatten(1))))
        return nodes + change


def _perceptron(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.GELU(), nn.Dropout(_DROPOUT), nn.Linear(WIDTH, outputs))


def _heads(vectors: Tensor) -> Tensor:
    return torch.unflatten(vectors, 1, (HEADS, -1))
