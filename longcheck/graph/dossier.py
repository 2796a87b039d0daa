"""All that has been found for one claim, and the choice of what is worth the NLI model's time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from longcheck.graph.guards import is_instruction
from longcheck.graph.nodes import EvidenceNode, Reading
from longcheck.graph.pool import Pool
from longcheck.records import Passage

CANDIDATES = 12
"""Passages taken from one search, for the reranker to choose among."""
_BEST = 3


@dataclass
class Dossier:
    claim: str
    pool: Pool = field(default_factory=Pool)
    relevance: dict[Passage, float] = field(default_factory=dict)
    nodes: dict[Passage, EvidenceNode] = field(default_factory=dict)
    joint_readings: dict[tuple[Passage, ...], Reading] = field(default_factory=dict)

    def unseen(self, found: Iterable[Passage]) -> list[Passage]:
        """Those that are new, counting copies of one passage once."""
        seen = {_wording(passage) for passage in self.relevance}
        fresh = []
        for passage in found:
            wording = _wording(passage)
            if wording not in seen and not is_instruction(passage.text):
                seen.add(wording)
                fresh.append(passage)
        return fresh

    def worth_reading(self) -> list[Passage]:
        """The most relevant passages that have no node yet."""
        ranked = sorted(self.relevance, key=lambda passage: -self.relevance[passage])
        return [passage for passage in ranked[:_BEST] if passage not in self.nodes]


def _wording(passage: Passage) -> str:
    """Copies may differ in case, spacing, punctuation and footnote marks, but in no word or sign."""
    return " ".join(re.findall(r"-?\d+(?:[.,]\d+)*|\w+|[%$€£¥]", re.sub(r"\[\d+\]", "", passage.text.casefold())))
