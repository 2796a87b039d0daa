"""A claim's evidence graph before the network has seen it."""

from dataclasses import dataclass

import torch
from torch import Tensor

from longcheck.evidence.guards import AllowedStances
from longcheck.evidence.premises import for_relevance, surroundings
from longcheck.graph.inputs import GraphInput, NodeInput, NodeTexts
from longcheck.records import Passage
from longcheck.text.values import ValueComparison

_SHARE_OF_TOGETHER = 0.35
_UNSHOWN_VALUE = 1.0


@dataclass(frozen=True, slots=True)
class NliResult:
    """What the NLI model made of one premise."""

    stances: Tensor
    """The probabilities of entailment, neutral and contradiction, less what the guards withhold."""
    vector: Tensor
    features: Tensor


@dataclass(frozen=True, slots=True)
class ReferenceNode:
    url: str
    text: str
    read: bool
    features: Tensor


@dataclass(frozen=True, slots=True)
class EvidenceNode:
    passage: Passage
    relevance: float
    """The reranker's logit."""
    authority: float
    comparisons: tuple[ValueComparison, ...]
    allowed: AllowedStances
    nli: NliResult
    context: Tensor | None
    """The features of its context node, if the page has more than this passage."""
    references: tuple[ReferenceNode, ...]
    claim: str

    def as_input(self) -> NodeInput:
        texts = NodeTexts(
            pair=(self.claim, for_relevance(self.passage)),
            context=() if self.context is None else (surroundings(self.passage),),
            references=tuple(each.text for each in self.references),
        )
        cited = tuple(each.features for each in self.references)
        return NodeInput(self.nli.features, self.nli.vector, self.relevance, self.authority, self.context, cited, texts)


@dataclass(frozen=True, slots=True)
class ClaimGraph:
    nodes: tuple[EvidenceNode, ...]
    together: NliResult
    """The best passages read as one premise, for facts that no single one holds."""

    def as_input(self) -> GraphInput:
        return GraphInput(tuple(node.as_input() for node in self.nodes), self.together.features, self.together.vector)

    @property
    def may_support(self) -> bool:
        return any(node.allowed.may_support for node in self.nodes)

    @property
    def may_refute(self) -> bool:
        return any(node.allowed.may_refute for node in self.nodes)

    @property
    def lean(self) -> float:
        """The log-odds of entailment against contradiction, averaged by relevance.

        It hints at the truth even where every passage is neutral. A number or date that none shows counts against it.
        """
        stances = torch.stack([*(node.nli.stances for node in self.nodes), self.together.stances]) + 1e-4
        odds = (stances[:, 0] / stances[:, 2]).log()
        weights = torch.tensor([node.relevance / 2 for node in self.nodes]).softmax(0)
        by_value = zip(*(node.comparisons for node in self.nodes), strict=True)
        lacks_a_value = any(all(each.outcome in ("differs", "missing") for each in found) for found in by_value)
        return (weights @ odds[:-1]).lerp(odds[-1], _SHARE_OF_TOGETHER).item() - _UNSHOWN_VALUE * lacks_a_value
