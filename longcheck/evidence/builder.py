"""Turning excerpts into graph nodes."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import torch
from torch import Tensor

from longcheck.evidence.authority import Authority
from longcheck.evidence.features import match_features
from longcheck.evidence.guards import allowed_stances
from longcheck.evidence.nodes import EvidenceNode, ReferenceNode, Selection
from longcheck.evidence.premises import for_relevance, surroundings
from longcheck.evidence.reader import NliResult, read
from longcheck.evidence.shortlist import Shortlist, WordTable
from longcheck.graph.inputs import LOGIT_SCALE
from longcheck.models.encoders import PairEncoder
from longcheck.records import Passage
from longcheck.text.urls import without_fragment
from longcheck.text.values import compare_values


class PairEncoders(WordTable, Protocol):
    @property
    def entailment(self) -> PairEncoder: ...

    @property
    def relevance(self) -> PairEncoder: ...


class Builder:
    def __init__(
        self,
        encoders: PairEncoders,
        authority: Authority,
        *,
        across_languages: bool = False,
        ranks_contexts: bool = False,
    ) -> None:
        """Only weights of format 1 were trained with the reranker's score for context nodes."""
        self._ranks_contexts = ranks_contexts
        self._encoders = encoders
        self.across_languages = across_languages
        """Whether the encoders can match a claim with a passage in another language."""
        self.authority = authority
        self.shortlist = Shortlist(encoders)

    def relevance(self, query: str, passages: Sequence[Passage]) -> list[float]:
        return self._relevance(query, [for_relevance(passage) for passage in passages])

    def read(self, chosen: Sequence[tuple[str, Selection]]) -> list[NliResult]:
        """Many claims' excerpts at once, since the reader takes most of the time."""
        return read(self._encoders.entailment, [(claim, each.excerpt) for claim, each in chosen]) if chosen else []

    def node(
        self, claim: str, selection: Selection, nli: NliResult, relevance: float, cited: Mapping[str, Passage]
    ) -> EvidenceNode:
        """With its context and references. `cited` holds the best passage of each linked page that is at hand."""
        lead = selection.lead
        comparisons = compare_values(claim, nli.premise)
        matches = torch.tensor(match_features(claim, nli.premise, comparisons))
        around = surroundings(lead)
        linked = {url: cited[url].text if url in cited else label or url for url, label in links_of(lead).items()}
        return EvidenceNode(
            claim=claim,
            excerpt=selection.excerpt,
            lead=lead,
            relevance=relevance,
            authority=self.authority.of(lead),
            comparisons=tuple(comparisons),
            allowed=allowed_stances(claim, lead, comparisons),
            nli=nli,
            features=torch.cat([nli.stances, (nli.stances + 1e-4).log() / LOGIT_SCALE, matches]),
            context=self._neighbour(claim, lead, around, was_read=True, ranked=self._ranks_contexts)
            if around
            else None,
            references=tuple(
                ReferenceNode(url, text, url in cited, self._neighbour(claim, lead, text, was_read=url in cited))
                for url, text in linked.items()
            ),
        )

    def _relevance(self, query: str, texts: Sequence[str]) -> list[float]:
        outputs = self._encoders.relevance.encode([(query, text) for text in texts]) if texts else []
        return [output.logits[-1].item() for output in outputs]

    def _neighbour(self, claim: str, passage: Passage, text: str, *, was_read: bool, ranked: bool = True) -> Tensor:
        """Features for a text that stands beside a passage: what it says of the claim, and what it adds to it."""
        own = for_relevance(passage)
        adds = sum(match_features(claim, f"{own} {text}", ())[:2]) - sum(match_features(claim, own, ())[:2])
        relevance = self._relevance(claim, [text])[0] if ranked else 0.0
        return torch.tensor([relevance / LOGIT_SCALE, adds, float(was_read), *match_features(claim, text)])


def links_of(passage: Passage) -> dict[str, str]:
    """The label of each link to another page, by URL."""
    return {link.url: link.text for link in passage.links if without_fragment(link.url) != passage.url}
