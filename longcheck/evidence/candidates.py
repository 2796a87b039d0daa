"""What has been found for one claim, and what the encoders made of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from longcheck.evidence.authority import Authority
from longcheck.evidence.excerpts import Excerpt
from longcheck.evidence.nodes import EvidenceNode, Selection
from longcheck.records import Passage

# The reranker's logits.
_NOT_OFF_THE_SUBJECT, _VERY_RELEVANT = -5.0, 4.0


@dataclass(eq=False)
class Candidates:
    """Scoring changes only its own copy."""

    claim: str = ""
    passages: list[Passage] = field(default_factory=list)
    relevance: dict[Passage, float] = field(default_factory=dict)
    answers: list[Passage] = field(default_factory=list)
    """What follow-up queries found for the words that were not borne out."""
    selections: tuple[Selection, ...] = ()
    """The excerpts that make up the claim's graph."""
    nodes: dict[Excerpt, EvidenceNode] = field(default_factory=dict)

    def copy_for(self, claim: str) -> "Candidates":
        return Candidates(
            claim, list(self.passages), dict(self.relevance), list(self.answers), self.selections, dict(self.nodes)
        )

    @property
    def has_found_its_subject(self) -> bool:
        return bool(self.answers) or any(logit > _NOT_OFF_THE_SUBJECT for logit in self.relevance.values())

    @property
    def has_its_very_passage(self) -> bool:
        """Whether a passage is so close to the claim that a search for it would find the same page."""
        return any(logit > _VERY_RELEVANT for logit in self.relevance.values())

    def unseen(self, found: Iterable[Passage], authority: Authority) -> list[Passage]:
        """Those that are new. Of a passage that stands on several sites, that is the most authoritative copy."""
        known = set(self.passages)
        fresh = [passage for passage in dict.fromkeys(found) if passage not in known]
        by_trust = sorted(fresh, key=lambda passage: -authority.of(passage))
        originals: dict[str, Passage] = {}
        for passage in (*self.passages, *by_trust):
            originals.setdefault(_wording(passage.text), passage)
        # Among the user's own records, equal fields are no copies.
        return [passage for passage in fresh if passage.own or originals[_wording(passage.text)] is passage]


@lru_cache(maxsize=2048)
def _wording(text: str) -> str:
    """Copies may differ in case, spacing, punctuation and footnote marks, but in no word or sign."""
    return " ".join(re.findall(r"-?\d+(?:[.,]\d+)*|\w+|[%$€£¥]", re.sub(r"\[\d+\]", "", text.casefold())))
