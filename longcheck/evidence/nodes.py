"""A claim's evidence graph before the network has seen it."""

from dataclasses import dataclass

import torch
from torch import Tensor

from longcheck.evidence.excerpts import Excerpt
from longcheck.evidence.guards import AllowedStances
from longcheck.evidence.premises import for_relevance, surroundings
from longcheck.evidence.reader import NliResult
from longcheck.graph.inputs import GraphInput, NodeInput, NodeTexts
from longcheck.records import Passage
from longcheck.text.values import ValueComparison

_UNSHOWN_VALUE = 1.0


@dataclass(frozen=True, slots=True)
class Selection:
    """An excerpt that is to be read."""

    excerpt: Excerpt
    lead: Passage
    """Its most relevant passage, whose surroundings and links stand for the whole."""
    seeds: tuple[Passage, ...] = ()
    """The passages that it was chosen for."""


@dataclass(frozen=True, slots=True)
class ReferenceNode:
    url: str
    text: str
    read: bool
    features: Tensor


@dataclass(frozen=True, slots=True)
class EvidenceNode:
    claim: str
    excerpt: Excerpt
    lead: Passage
    relevance: float
    """The reranker's logit for the lead."""
    authority: float
    comparisons: tuple[ValueComparison, ...]
    allowed: AllowedStances
    nli: NliResult
    features: Tensor
    context: Tensor | None
    """The features of its context node, if the page has more than the lead."""
    references: tuple[ReferenceNode, ...]

    def as_input(self) -> NodeInput:
        doubts = sorted((doubt for _, doubt in self.nli.doubts), reverse=True) or [0.0]
        return NodeInput(
            features=self.features,
            vector=self.nli.vector,
            extras=torch.tensor([doubts[0], sum(doubts[:3]) / 3, float(self.lead.own)]),
            relevance=self.relevance,
            authority=self.authority,
            context=self.context,
            references=tuple(each.features for each in self.references),
            texts=NodeTexts(
                pair=(self.claim, for_relevance(self.lead)),
                context=() if self.context is None else (surroundings(self.lead),),
                references=tuple(each.text for each in self.references),
            ),
        )


@dataclass(frozen=True, slots=True)
class ClaimGraph:
    nodes: tuple[EvidenceNode, ...]

    def as_input(self) -> GraphInput:
        best = max(self.nodes, key=lambda node: node.relevance)
        return GraphInput(tuple(node.as_input() for node in self.nodes), best.features, best.nli.vector)

    @property
    def is_own(self) -> bool:
        return all(node.lead.own for node in self.nodes)

    @property
    def may_support(self) -> bool:
        return any(node.allowed.may_support for node in self.nodes)

    @property
    def may_refute(self) -> bool:
        return any(node.allowed.may_refute for node in self.nodes)

    @property
    def lean(self) -> float:
        """The log-odds of entailment against contradiction, averaged by relevance.

        It hints at the truth even where every excerpt is neutral. A number or date that none shows counts against it.
        """
        stances = torch.stack([node.nli.stances for node in self.nodes]) + 1e-4
        odds = (stances[:, 0] / stances[:, 2]).log()
        weights = torch.tensor([node.relevance / 2 for node in self.nodes]).softmax(0)
        by_value = zip(*(node.comparisons for node in self.nodes), strict=True)
        lacks_a_value = any(all(each.outcome in ("differs", "missing") for each in found) for found in by_value)
        return (weights @ odds).item() - _UNSHOWN_VALUE * lacks_a_value
