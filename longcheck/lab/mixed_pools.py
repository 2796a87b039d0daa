"""Pools of several web sources that agree and differ, which no training pack has.

The network sees only what was read in an excerpt, so excerpts of different claims can stand for several sources on one.
"""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from longcheck.evidence.nodes import ClaimGraph, EvidenceNode
from longcheck.lab.examples import Example, NodeLabel
from longcheck.records import Verdict

_SIDES: tuple[Verdict, ...] = ("supported", "refuted")
_AUTHORITIES = (0.3, 0.5, 0.5, 0.8, 0.9)
# What each source says of a true claim. A false claim's pool is the mirror image.
_SAYS = {"right": 0.5, "nothing": 0.38, "wrong": 0.12}
# How many times the other side's weight decides a pool.
_MAJORITY = 1.5


def mixed_pools(examples: Sequence[Example], count: int, chance: random.Random) -> list[Example]:
    by_verdict: dict[Verdict, list[tuple[EvidenceNode, NodeLabel]]] = {}
    for example in examples:
        for node, label in zip(example.graph.nodes, example.labels, strict=True):
            if not node.lead.own and label.verdicts:
                by_verdict.setdefault(label.verdicts[0], []).append((node, label))
    if len(by_verdict) < len(_SAYS):
        return []
    pools = []
    for _ in range(count):
        right, wrong = chance.sample(_SIDES, 2)
        options: list[Verdict] = [right, "unverifiable", wrong]
        says = chance.choices(options, [*_SAYS.values()], k=chance.randint(2, 4))
        drawn = [chance.choice(by_verdict[verdict]) for verdict in says]
        nodes = tuple(replace(node, authority=chance.choice(_AUTHORITIES)) for node, _ in drawn)
        labels = tuple(label for _, label in drawn)
        pools.append(Example("mixed", "", (_verdict(says, nodes),), ClaimGraph(nodes), labels))
    return pools


def _verdict(says: Sequence[Verdict], nodes: Sequence[EvidenceNode]) -> Verdict:
    weights: Counter[Verdict] = Counter()
    for verdict, node in zip(says, nodes, strict=True):
        weights[verdict] += round(10 * node.authority)
    if weights["supported"] > _MAJORITY * weights["refuted"]:
        return "supported"
    return "refuted" if weights["refuted"] > _MAJORITY * weights["supported"] else "unverifiable"
