"""The passages that have been ranked for one claim, and what the encoders made of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from longcheck.evidence.guards import is_instruction
from longcheck.evidence.nodes import EvidenceNode, NliResult
from longcheck.records import Passage


@dataclass(eq=False)
class Candidates:
    """Scoring changes only its own copy."""

    claim: str = ""
    relevance: dict[Passage, float] = field(default_factory=dict)
    answers: list[Passage] = field(default_factory=list)
    """What follow-up queries found for the parts of the claim that were still open."""
    nodes: dict[Passage, EvidenceNode] = field(default_factory=dict)
    joint_results: dict[tuple[Passage, ...], NliResult] = field(default_factory=dict)

    def copy_for(self, claim: str) -> "Candidates":
        return Candidates(claim, dict(self.relevance), list(self.answers), dict(self.nodes), dict(self.joint_results))

    @property
    def has_found_its_subject(self) -> bool:
        return bool(self.answers) or any(logit > 0 for logit in self.relevance.values())

    def unseen(self, found: Iterable[Passage]) -> list[Passage]:
        """Those that are new, counting copies of one passage once."""
        seen = {_wording(passage.text) for passage in self.relevance}
        fresh = []
        for passage in found:
            wording = _wording(passage.text)
            if wording not in seen and not is_instruction(passage.text):
                seen.add(wording)
                fresh.append(passage)
        return fresh

    def ranked(self) -> list[Passage]:
        return sorted(self.relevance, key=lambda passage: -self.relevance[passage])


@lru_cache(maxsize=2048)
def _wording(text: str) -> str:
    """Copies may differ in case, spacing, punctuation and footnote marks, but in no word or sign."""
    return " ".join(re.findall(r"-?\d+(?:[.,]\d+)*|\w+|[%$€£¥]", re.sub(r"\[\d+\]", "", text.casefold())))
