"""Fitting the network to examples."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from longcheck.evidence.nodes import ClaimGraph
from longcheck.graph.batching import GraphBatch, batch_graphs
from longcheck.graph.inputs import GraphInput
from longcheck.graph.messages import default_edges
from longcheck.graph.nested import NestedBatch, NestedEncoder
from longcheck.graph.network import EvidenceNetwork
from longcheck.lab.examples import Example
from longcheck.models.layered import LayeredEncoder

_VERDICTS = {"supported": (1.0, 0.0, 0.0), "unverifiable": (0.0, 1.0, 0.0), "refuted": (0.0, 0.0, 1.0)}
_STANCES = {"completely-support": "supported", "refute": "refuted"}
# Gold evidence is never complete: a passage that nobody marked still settles its claim now and then.
_UNMARKED_BUT_TELLING = 0.4


@dataclass(frozen=True)
class _Phase:
    epochs: int
    graphs: int
    rate: float


_PHASE = _Phase(epochs=6, graphs=64, rate=2e-3)
# A pass through the nested encoder is dear, so it joins for a few epochs once the heads have learned without it.
_NESTED_PHASE = _Phase(epochs=2, graphs=16, rate=1e-3)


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
    chance.shuffle(train_set)
    vector_size = len(train_set[0].graph.together.vector)
    network = EvidenceNetwork(vector_size, messages=messages, nested_size=frozen.size if frozen else None)
    _train(network, train_set, _PHASE, chance, advance)
    if frozen:
        _train(
            network, train_set, _NESTED_PHASE, chance, advance, NestedEncoder(frozen, network.nested, messages=messages)
        )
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
    """One of its passages alone, since pools come in every size and may hold nothing telling."""
    if len(example.gold) < 2:
        return []
    at = chance.randrange(len(example.gold))
    node = example.graph.nodes[at]
    return [replace(example, graph=ClaimGraph((node,), node.nli), gold=(example.gold[at],))]


def _labelled_batch(examples: Sequence[Example]) -> _LabelledBatch:
    verdicts, stances, merits = [], [], []
    for example in examples:
        claim = example.claim
        verdict = torch.tensor(_VERDICTS[claim.verdict or ("supported" if claim.label else "refuted")])
        unmarked = torch.tensor(_VERDICTS["unverifiable"]).lerp(verdict, _UNMARKED_BUT_TELLING)
        verdicts.append(verdict if any(example.gold) else unmarked)
        pages = {gold.url for gold in claim.evidence}
        for node, gold in zip(example.graph.nodes, example.gold, strict=True):
            stances.append(
                torch.tensor(_VERDICTS[_STANCES.get(gold.stance or "", "unverifiable")]) if gold else unmarked
            )
            merits.append(
                [1.0 if gold else 0.5 * (node.passage.url in pages), float(bool(gold and gold.stance in _STANCES))]
            )
    graphs = [example.graph.as_input() for example in examples]
    batch = batch_graphs(graphs, default_edges())
    return _LabelledBatch(graphs, batch, torch.stack(verdicts), torch.stack(stances), torch.tensor(merits))
