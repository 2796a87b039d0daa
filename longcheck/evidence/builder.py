"""Turning passages into graph nodes. Each method runs an encoder once over many claims."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import torch
from torch import Tensor

from longcheck.evidence.authority import Authority
from longcheck.evidence.features import match_features
from longcheck.evidence.guards import AllowedStances, allowed_stances
from longcheck.evidence.hits import CitedPages
from longcheck.evidence.nodes import EvidenceNode, NliResult, ReferenceNode
from longcheck.evidence.premises import body_of, for_entailment, for_relevance, surroundings, unshown_terms
from longcheck.evidence.shortlist import Shortlist, WordTable
from longcheck.models.encoders import Pair, PairEncoder
from longcheck.records import Passage
from longcheck.text.urls import without_fragment
from longcheck.text.values import compare_values

_MOST_READ_TOGETHER = 3
_ALWAYS_READ_TOGETHER = 2
_LOGIT_SCALE = 5


class PairEncoders(WordTable, Protocol):
    @property
    def entailment(self) -> PairEncoder: ...

    @property
    def relevance(self) -> PairEncoder: ...


class Builder:
    def __init__(self, encoders: PairEncoders, authority: Authority) -> None:
        self._encoders = encoders
        self.authority = authority
        self.shortlist = Shortlist(encoders)

    def relevance(self, found: Sequence[tuple[str, Passage]]) -> list[float]:
        return self._relevance([(claim, for_relevance(passage)) for claim, passage in found])

    def nodes(self, chosen: Sequence[tuple[str, Passage, float]], cited: CitedPages) -> list[EvidenceNode]:
        """One evidence node, with its context and references, for each (claim, passage, relevance)."""
        comparisons = [compare_values(claim, body_of(passage)) for claim, passage, _ in chosen]
        allowed = [
            allowed_stances(claim, passage, each) for (claim, passage, _), each in zip(chosen, comparisons, strict=True)
        ]
        results = self._read([(for_entailment(claim, [passage]), claim) for claim, passage, _ in chosen], allowed)
        contexts = self._neighbours([(claim, passage, surroundings(passage)) for claim, passage, _ in chosen])
        return [
            EvidenceNode(
                passage=passage,
                relevance=relevance,
                authority=self.authority.of(passage.url, own=passage.own),
                comparisons=tuple(comparisons[at]),
                allowed=allowed[at],
                nli=results[at],
                context=contexts[at],
                references=self._references(claim, passage, cited.get((claim, passage), {})),
                claim=claim,
            )
            for at, (claim, passage, relevance) in enumerate(chosen)
        ]

    def together(self, groups: Sequence[tuple[str, Sequence[EvidenceNode]]]) -> list[NliResult]:
        """Read each claim's nodes, as chosen by `read_together`, as one premise."""
        pairs, allowed = {}, []
        for at, (claim, nodes) in enumerate(groups):
            passages = [node.passage for node in nodes]
            premise = for_entailment(claim, passages, widened=True)
            if premise != for_entailment(claim, passages[:1]):
                pairs[at] = (premise, claim)
                may = [node.allowed for node in nodes]
                allowed.append(
                    AllowedStances(any(each.may_support for each in may), any(each.may_refute for each in may))
                )
        results = dict(zip(pairs, self._read(list(pairs.values()), allowed), strict=True))
        return [results.get(at, nodes[0].nli) for at, (_, nodes) in enumerate(groups)]

    def _relevance(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return self._encoders.relevance.encode(pairs)[0][:, -1].tolist() if pairs else []

    def _read(self, pairs: Sequence[Pair], allowed: Sequence[AllowedStances]) -> list[NliResult]:
        if not pairs:
            return []
        logits, vectors = self._encoders.entailment.encode(pairs)
        results = []
        for (premise, claim), raw, vector, sides in zip(pairs, logits.softmax(-1), vectors, allowed, strict=True):
            stances = raw * torch.tensor([sides.may_support, True, sides.may_refute])
            withheld = 1 - stances.sum()
            stances[1] += withheld
            lexical = torch.tensor(match_features(claim, premise))
            features = torch.cat([stances, (stances + 1e-4).log() / _LOGIT_SCALE, lexical])
            results.append(NliResult(stances, vector * (1 - withheld), features))
        return results

    def _neighbours(self, texts: Sequence[tuple[str, Passage, str]], *, read: bool = True) -> list[Tensor | None]:
        """Features for texts that stand beside a passage: what they say of the claim, and what they add to it."""
        scores = iter(self._relevance([(claim, text) for claim, _, text in texts if text]))
        features: list[Tensor | None] = []
        for claim, passage, text in texts:
            if not text:
                features.append(None)
                continue
            own = for_relevance(passage)
            adds = sum(match_features(claim, f"{own} {text}", ())[:2]) - sum(match_features(claim, own, ())[:2])
            features.append(
                torch.tensor([next(scores) / _LOGIT_SCALE, adds, float(read), *match_features(claim, text)])
            )
        return features

    def _references(self, claim: str, passage: Passage, pages: Mapping[str, Passage]) -> tuple[ReferenceNode, ...]:
        nodes = []
        for url, label in links_of(passage).items():
            text = pages[url].text if url in pages else label or url
            (features,) = self._neighbours([(claim, passage, text)], read=url in pages)
            if features is not None:
                nodes.append(ReferenceNode(url, text, url in pages, features))
        return tuple(nodes)


def links_of(passage: Passage) -> dict[str, str]:
    """The label of each link to another page, by URL."""
    return {link.url: link.text for link in passage.links if without_fragment(link.url) != passage.url}


def read_together(
    nodes: Sequence[EvidenceNode], answers: Sequence[Passage], *, trim: bool = True
) -> list[EvidenceNode]:
    """The most relevant nodes and the latest answers, less those that the guards have ruled out both ways.

    With `trim`, a node past the first two must add a word of the claim, since this premise is the dearest text to read.
    """
    ranked = sorted(nodes, key=lambda node: -node.relevance)
    usable = [node for node in ranked if node.allowed.may_support or node.allowed.may_refute]
    later = [node for node in usable[_MOST_READ_TOGETHER:] if node.passage in answers[-2:]]
    offered = usable[:_MOST_READ_TOGETHER] + later
    if not trim:
        return offered or ranked[:1]
    chosen = offered[:_ALWAYS_READ_TOGETHER]
    for node in offered[_ALWAYS_READ_TOGETHER:]:
        unshown = unshown_terms(node.claim, [each.passage for each in chosen])
        if unshown - unshown_terms(node.claim, [node.passage]):
            chosen.append(node)
    return chosen or ranked[:1]
