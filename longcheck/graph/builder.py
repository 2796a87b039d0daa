"""Turning passages into graph nodes. Each method runs an encoder once over many claims."""

from collections.abc import Callable, Sequence
from typing import Protocol

import torch
from torch import Tensor

from longcheck.graph.authority import Authority
from longcheck.graph.features import match_features
from longcheck.graph.guards import Licence, licence_of
from longcheck.graph.nodes import EvidenceNode, Reading, ReferenceNode
from longcheck.graph.shortlist import Shortlist, WordTable
from longcheck.graph.values import compare_values
from longcheck.graph.wording import body_of, for_entailment, for_relevance, surroundings, unshown_terms
from longcheck.models.encoders import Pair, PairEncoder
from longcheck.records import Passage

CitedPages = Callable[[Sequence[str], str], dict[str, Passage]]
"""From URLs and a claim to the best passage of each page that is at hand."""

_MOST_READ_TOGETHER = 3
_ALWAYS_READ_TOGETHER = 2
# Below this relevance a passage's links are not worth a request.
_WORTH_FOLLOWING = 2.0
_LOGIT_SCALE = 5


class PairEncoders(WordTable, Protocol):
    @property
    def entailment(self) -> PairEncoder: ...

    @property
    def relevance(self) -> PairEncoder: ...


class Builder:
    def __init__(self, encoders: PairEncoders, authority: Authority) -> None:
        self._encoders = encoders
        self._authority = authority
        self.shortlist = Shortlist(encoders)

    def relevance(self, found: Sequence[tuple[str, Passage]]) -> list[float]:
        return self._relevance([(claim, for_relevance(passage)) for claim, passage in found])

    def nodes(self, chosen: Sequence[tuple[str, Passage, float]], cited: CitedPages) -> list[EvidenceNode]:
        """One evidence node, with its context and references, for each (claim, passage, relevance)."""
        comparisons = [compare_values(claim, body_of(passage)) for claim, passage, _ in chosen]
        licences = [
            licence_of(claim, passage, each) for (claim, passage, _), each in zip(chosen, comparisons, strict=True)
        ]
        readings = self._read([(for_entailment(claim, [passage]), claim) for claim, passage, _ in chosen], licences)
        contexts = self._neighbours([(claim, passage, surroundings(passage)) for claim, passage, _ in chosen])
        return [
            EvidenceNode(
                passage=passage,
                relevance=relevance,
                authority=self._authority.of(passage.url, own=passage.own),
                comparisons=tuple(comparisons[at]),
                licence=licences[at],
                reading=readings[at],
                context=contexts[at],
                references=self._references(claim, passage, cited if relevance >= _WORTH_FOLLOWING else None),
                claim=claim,
            )
            for at, (claim, passage, relevance) in enumerate(chosen)
        ]

    def together(self, groups: Sequence[tuple[str, Sequence[EvidenceNode]]]) -> list[Reading]:
        """Read each claim's nodes, as chosen by `read_together`, as one premise."""
        pairs, licences = {}, []
        for at, (claim, nodes) in enumerate(groups):
            passages = [node.passage for node in nodes]
            premise = for_entailment(claim, passages, widened=True)
            if premise != for_entailment(claim, passages[:1]):
                pairs[at] = (premise, claim)
                may = [node.licence for node in nodes]
                licences.append(Licence(any(each.may_support for each in may), any(each.may_refute for each in may)))
        readings = dict(zip(pairs, self._read(list(pairs.values()), licences), strict=True))
        return [readings.get(at, nodes[0].reading) for at, (_, nodes) in enumerate(groups)]

    def _relevance(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return self._encoders.relevance.encode(pairs)[0][:, -1].tolist() if pairs else []

    def _read(self, pairs: Sequence[Pair], licences: Sequence[Licence]) -> list[Reading]:
        if not pairs:
            return []
        logits, vectors = self._encoders.entailment.encode(pairs)
        readings = []
        for (premise, claim), raw, vector, licence in zip(pairs, logits.softmax(-1), vectors, licences, strict=True):
            stances = raw * torch.tensor([licence.may_support, True, licence.may_refute])
            withheld = 1 - stances.sum()
            stances[1] += withheld
            lexical = torch.tensor(match_features(claim, premise))
            features = torch.cat([stances, (stances + 1e-4).log() / _LOGIT_SCALE, lexical])
            readings.append(Reading(stances, vector * (1 - withheld), features))
        return readings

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

    def _references(self, claim: str, passage: Passage, cited: CitedPages | None) -> tuple[ReferenceNode, ...]:
        labels = {link.url: link.text for link in passage.links if link.url.partition("#")[0] != passage.url}
        pages = cited(list(labels), claim) if cited and labels else {}
        nodes = []
        for url, label in labels.items():
            text = pages[url].text if url in pages else label or url
            (features,) = self._neighbours([(claim, passage, text)], read=url in pages)
            if features is not None:
                nodes.append(ReferenceNode(url, text, url in pages, features))
        return tuple(nodes)


def read_together(nodes: Sequence[EvidenceNode], answers: Sequence[Passage]) -> list[EvidenceNode]:
    """The most relevant nodes and the latest answers, less those that the guards have ruled out both ways.

    Past the first two, a node must add a word of the claim, since this premise is the dearest text to read.
    """
    ranked = sorted(nodes, key=lambda node: -node.relevance)
    usable = [node for node in ranked if node.licence.may_support or node.licence.may_refute]
    later = [node for node in usable[_MOST_READ_TOGETHER:] if node.passage in answers[-2:]]
    offered = usable[:_MOST_READ_TOGETHER] + later
    chosen = offered[:_ALWAYS_READ_TOGETHER]
    for node in offered[_ALWAYS_READ_TOGETHER:]:
        unshown = unshown_terms(node.claim, [each.passage for each in chosen])
        if unshown - unshown_terms(node.claim, [node.passage]):
            chosen.append(node)
    return chosen or ranked[:1]
