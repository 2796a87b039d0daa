"""Fitting the network to examples."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from longcheck.graph.batching import GraphBatch, batch_graphs
from longcheck.graph.messages import default_edges
from longcheck.graph.network import EvidenceNetwork
from longcheck.graph.nodes import ClaimGraph
from longcheck.lab.examples import Example

EPOCHS = 6
_BATCH = 64
_VERDICTS = {"supported": (1.0, 0.0, 0.0), "unverifiable": (0.0, 1.0, 0.0), "refuted": (0.0, 0.0, 1.0)}
_STANCES = {"completely-support": "supported", "refute": "refuted"}
# Gold evidence is never complete: a passage that nobody marked still settles its claim now and then.
_UNMARKED_BUT_TELLING = 0.4


@dataclass(frozen=True)
class _Lesson:
    batch: GraphBatch
    verdicts: Tensor
    stances: Tensor
    merits: Tensor


def fit_network(examples: Sequence[Example], seed: int, *, messages: bool = True) -> EvidenceNetwork:
    torch.manual_seed(seed)
    chance = random.Random(seed)
    taught = [*examples, *(part for example in examples for part in _parts(example, chance))]
    chance.shuffle(taught)
    lessons = [_lesson(taught[start : start + _BATCH]) for start in range(0, len(taught), _BATCH)]
    network = EvidenceNetwork(lessons[0].batch.vectors.shape[1], messages=messages)
    optimiser = torch.optim.AdamW(network.parameters(), lr=2e-3, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=EPOCHS * len(lessons), pct_start=0.2)
    for _ in range(EPOCHS):
        for lesson in chance.sample(lessons, len(lessons)):
            output = network(lesson.batch)
            loss = cross_entropy(output.verdicts, lesson.verdicts) + cross_entropy(output.stances, lesson.stances)
            loss = loss + binary_cross_entropy_with_logits(output.merits, lesson.merits)
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
    return network.eval()


@torch.no_grad()
def verdict_logits(network: EvidenceNetwork, examples: Sequence[Example]) -> Tensor:
    logits: Tensor = network(batch_graphs([example.graph for example in examples], default_edges())).verdicts
    return logits


def _parts(example: Example, chance: random.Random) -> list[Example]:
    """One of its passages alone, since pools come in every size and may hold nothing telling."""
    if len(example.gold) < 2:
        return []
    at = chance.randrange(len(example.gold))
    node = example.graph.nodes[at]
    return [replace(example, graph=ClaimGraph((node,), node.reading), gold=(example.gold[at],))]


def _lesson(examples: Sequence[Example]) -> _Lesson:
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
    batch = batch_graphs([example.graph for example in examples], default_edges())
    return _Lesson(batch, torch.stack(verdicts), torch.stack(stances), torch.tensor(merits))
