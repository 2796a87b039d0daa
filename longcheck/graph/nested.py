"""The nested encoder: graph attention between the layers of a frozen Transformer that reads claim and passage."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from longcheck.graph.batching import batch_graphs
from longcheck.graph.inputs import GraphInput, NodeTexts
from longcheck.graph.messages import NODE_TYPES, TorchEdges, grouped_softmax
from longcheck.models.layered import ExtraTokens, LayeredEncoder

_HEADS, _WIDTH, _RANK = 4, 64, 32
_AT_ONCE = 12
_REMEMBERED = 1024

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


@dataclass(frozen=True)
class NestedBatch:
    """All that training cannot change. Nodes are numbered as in a GraphBatch, and every edge leads to evidence."""

    pairs: Sequence[tuple[str, str]]
    neighbours: Tensor
    """The [CLS] vectors (node, layer, size) of the context nodes, then the reference nodes."""
    source: Tensor
    target: Tensor
    kinds: Tensor
    """For each edge, the type of its source."""


class NestedVectors(NamedTuple):
    evidence: Tensor
    drawn: Tensor
    """The attention that each context node, then each reference node, drew from its evidence node's [CLS]."""


class NestedAttention(nn.Module):
    """The trained part, which all layers share: it sums up each evidence node's neighbours, type by type."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, len(NODE_TYPES) * _WIDTH)
        self.key = nn.Linear(size, _WIDTH)
        # A summary starts as a mean of [CLS] vectors, which the frozen layers can already read.
        self.down = nn.Parameter(torch.randn(len(NODE_TYPES), size, _RANK) * size**-0.5)
        self.up = nn.Parameter(torch.zeros(len(NODE_TYPES), _RANK, size))
        self.type_bias = nn.Parameter(torch.tensor([0.0 if kind == "evidence" else -1.0 for kind in NODE_TYPES]))

    def forward(self, evidence: Tensor, neighbours: Tensor, batch: NestedBatch) -> tuple[ExtraTokens, Tensor]:
        """The three summaries for each evidence node, and each edge's share in its summary."""
        shape = len(evidence), len(NODE_TYPES)
        slots, count = batch.target * shape[1] + batch.kinds, shape[0] * shape[1]
        sent = torch.cat([evidence, neighbours])[batch.source]
        queries = self.query(evidence).view(count, _HEADS, -1)[slots]
        scores = (queries * self.key(sent).view_as(queries)).sum(-1) * queries.shape[-1] ** -0.5
        shares = grouped_softmax(scores, slots, count)
        weighed = (torch.unflatten(sent, 1, (_HEADS, -1)) * shares[..., None]).flatten(1)
        summaries = sent.new_zeros(count, sent.shape[1]).index_add(0, slots, weighed).view(*shape, -1)
        summaries = summaries + (summaries.transpose(0, 1) @ self.down @ self.up).transpose(0, 1)
        present = slots.bincount(minlength=count).view(shape) > 0
        return ExtraTokens(summaries, self.type_bias.where(present, -torch.inf)), shares.detach().mean(1)


class NestedEncoder:
    def __init__(self, frozen: LayeredEncoder, attention: NestedAttention, *, messages: bool = True) -> None:
        self._frozen = frozen
        self._attention = attention
        self._messages = messages
        self._neighbours = _Memory[str, Tensor]()
        self._graphs = _Memory[tuple[NodeTexts, ...], NestedVectors]()

    def prepare(self, graphs: Sequence[GraphInput]) -> NestedBatch:
        nodes = [node.texts for graph in graphs for node in graph.nodes]
        texts = [text for node in nodes for text in node.context] + [text for node in nodes for text in node.references]
        layers = self._neighbours.recall(texts, self._read_alone)
        batch = batch_graphs(graphs, TorchEdges)
        source = torch.cat([batch.within.source, batch.across.source])
        target = torch.cat([batch.within.target, batch.across.target])
        kept = (source != target) & (target < len(nodes)) & self._messages
        return NestedBatch(
            pairs=[node.pair for node in nodes],
            neighbours=torch.stack(layers) if layers else torch.empty(0, self._frozen.depth - 1, self._frozen.size),
            source=source[kept],
            target=target[kept],
            kinds=batch.types[source[kept]],
        )

    def encode(self, batch: NestedBatch) -> NestedVectors:
        tokens, _ = self._frozen.layer(0, self._frozen.embed(batch.pairs))
        drawn = torch.zeros(len(batch.pairs) + len(batch.neighbours))
        for depth, neighbours in enumerate(batch.neighbours.unbind(1), start=1):
            extra, shares = self._attention(tokens.firsts.cpu(), neighbours, batch)
            tokens, paid = self._frozen.layer(depth, tokens, extra)
            drawn.index_add_(0, batch.source, shares * paid.cpu()[batch.target, batch.kinds])
        return NestedVectors(tokens.firsts.cpu(), drawn[len(batch.pairs) :] / (self._frozen.depth - 1))

    @torch.no_grad()
    def read(self, graphs: Sequence[GraphInput]) -> NestedVectors:
        """For use once trained. The filter and the verdict mostly ask about the same nodes, which are read once.

        Each graph has a pass of its own, so that not even rounding depends on the others.
        """
        keys = [tuple(node.texts for node in graph.nodes) for graph in graphs]
        by_key = dict(zip(keys, graphs, strict=True))
        found = self._graphs.recall(keys, lambda unread: [self.encode(self.prepare([by_key[key]])) for key in unread])
        counts = [sum(len(node.context) for node in key) for key in keys]
        contexts = [each.drawn[:count] for each, count in zip(found, counts, strict=True)]
        references = [each.drawn[count:] for each, count in zip(found, counts, strict=True)]
        return NestedVectors(torch.cat([each.evidence for each in found]), torch.cat(contexts + references))

    def _read_alone(self, texts: Sequence[str]) -> list[Tensor]:
        """Contexts and references hear of no other node, so nothing that is trained has a part in their vectors."""
        tokens, firsts = self._frozen.embed(texts), []
        for depth in range(self._frozen.depth - 1):
            tokens, _ = self._frozen.layer(depth, tokens)
            firsts.append(tokens.firsts.cpu())
        return list(torch.stack(firsts, dim=1))


class _Memory(Generic[Key, Value]):
    """The latest results. Unlike `lru_cache`, it works out the missing ones several at a time."""

    def __init__(self) -> None:
        self._known: OrderedDict[Key, Value] = OrderedDict()

    def recall(self, keys: Sequence[Key], work_out: Callable[[Sequence[Key]], Sequence[Value]]) -> list[Value]:
        missing = [key for key in dict.fromkeys(keys) if key not in self._known]
        for start in range(0, len(missing), _AT_ONCE):
            some = missing[start : start + _AT_ONCE]
            self._known.update(zip(some, work_out(some), strict=True))
        values = [self._known[key] for key in keys]
        while len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        return values
