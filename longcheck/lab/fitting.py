"""Fitting the network to examples."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from longcheck.evidence.nodes import ClaimGraph, EvidenceNode
from longcheck.graph.batching import GraphBatch, batch_graphs
from longcheck.graph.inputs import GraphInput
from longcheck.graph.messages import default_edges
from longcheck.graph.nested import NestedBatch, NestedEncoder
from longcheck.graph.network import EvidenceNetwork
from longcheck.lab.examples import Example
from longcheck.lab.mixed_pools import mixed_pools
from longcheck.models.layered import LayeredEncoder
from longcheck.records import Verdict

_VERDICTS: tuple[Verdict, ...] = ("supported", "unverifiable", "refuted")
_SHARE_MIXED = 0.4
# Gold evidence is never complete: a passage that nobody marked still settles its claim now and then.
_UNMARKED_BUT_TELLING = 0.4


@dataclass(frozen=True)
class _Phase:
    epochs: int
    graphs: int
    rate: float


_PHASE = _Phase(epochs=6, graphs=64, rate=2e-3)
# A pass through the nested encoder is dear, so it joins for one epoch once the heads have learned without it.
_NESTED_PHASE = _Phase(epochs=1, graphs=16, rate=1e-3)


@dataclass(frozen=True)
class _LabelledBatch:
    graphs: Sequence[GraphInput]
    batch: GraphBatch
    verdicts: Tensor
    stances: Tensor
    merits: Tensor


def fit_network(
    examples: Sequence[Example],
    seed: int,
    advance: Callable[[int, int], None],
    *,
    messages: bool = True,
    frozen: LayeredEncoder | None = None,
) -> EvidenceNetwork:
    """With a `frozen` encoder, the network is nested in it."""
    torch.manual_seed(seed)
    chance = random.Random(seed)
    train_set = [*examples, *(part for example in examples for part in _parts(example, chance))]
    train_set += mixed_pools(examples, round(_SHARE_MIXED * len(examples)), chance)
    chance.shuffle(train_set)
    vector_size = len(train_set[0].graph.nodes[0].nli.vector)
    network = EvidenceNetwork(vector_size, messages=messages, nested_size=frozen.size if frozen else None)
    _train(network, train_set, _PHASE, chance, advance)
    if frozen:
        nested = NestedEncoder(frozen, network.nested, messages=messages)
        # The nested encoder reads the texts themselves, and those of a mixed pool belong to different claims.
        _train(network, chance.sample(examples, len(examples)), _NESTED_PHASE, chance, advance, nested)
    return network.eval()


def _train(
    network: EvidenceNetwork,
    train_set: Sequence[Example],
    phase: _Phase,
    chance: random.Random,
    advance: Callable[[int, int], None],
    nested: NestedEncoder | None = None,
) -> None:
    batches = [
        _labelled_batch(train_set[start : start + phase.graphs]) for start in range(0, len(train_set), phase.graphs)
    ]
    steps = [at for _ in range(phase.epochs) for at in chance.sample(range(len(batches)), len(batches))]
    optimiser = torch.optim.AdamW(network.parameters(), lr=phase.rate, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, phase.rate, total_steps=len(steps), pct_start=0.2)
    prepared: dict[int, NestedBatch] = {}
    for done, at in enumerate(steps, start=1):
        labelled = batches[at]
        if nested and at not in prepared:
            prepared[at] = nested.prepare(labelled.graphs)
        output = network(labelled.batch, nested.encode(prepared[at]) if nested else None)
        loss = cross_entropy(output.verdicts, labelled.verdicts) + cross_entropy(output.stances, labelled.stances)
        loss = loss + binary_cross_entropy_with_logits(output.merits, labelled.merits)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        advance(done, len(steps))


def _parts(example: Example, chance: random.Random) -> list[Example]:
    """One of its excerpts alone, since pools come in every size and may hold nothing telling."""
    if len(example.labels) < 2:
        return []
    at = chance.randrange(len(example.labels))
    label = example.labels[at]
    graph = ClaimGraph((example.graph.nodes[at],))
    return [replace(example, verdicts=label.verdicts or example.verdicts, graph=graph, labels=(label,))]


def _labelled_batch(examples: Sequence[Example]) -> _LabelledBatch:
    verdicts, stances, merits = [], [], []
    for example in examples:
        first = example.graph.nodes[0]
        verdict, unsettled = _target(example.verdicts, first), _target(["unverifiable"], first)
        unmarked = unsettled.lerp(verdict, _UNMARKED_BUT_TELLING)
        is_shown = any(label.verdicts == example.verdicts for label in example.labels)
        verdicts.append(verdict if is_shown else unmarked)
        for node, label in zip(example.graph.nodes, example.labels, strict=True):
            stances.append(_target(label.verdicts, node) if label.verdicts else unmarked)
            merits.append([label.relevance, 1 - stances[-1][1].item()])
    graphs = [example.graph.as_input() for example in examples]
    batch = batch_graphs(graphs, default_edges())
    return _LabelledBatch(graphs, batch, torch.stack(verdicts), torch.stack(stances), torch.tensor(merits))


def _target(verdicts: Sequence[Verdict], node: EvidenceNode) -> Tensor:
    """Where a label allows several verdicts, the reader's own shares among them stand."""
    shares = (node.nli.stances + 1e-4) * torch.tensor([each in verdicts for each in _VERDICTS])
    return shares / shares.sum()
