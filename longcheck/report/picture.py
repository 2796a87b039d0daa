"""Laying out a claim's evidence graph: the claim, its passages, and each passage's context and references."""

from collections.abc import Sequence
from dataclasses import dataclass

from longcheck.records import Evidence, Stance
from longcheck.report.links import site_of

_MOST_PASSAGES = 6
_MOST_REFERENCES = 3
_LEAF_HEIGHT = 19
_LEAST_ROW_HEIGHT = 34
_TOP = 22
_LONGEST_LABEL = 20


@dataclass(frozen=True, slots=True)
class Leaf:
    kind: str
    label: str
    y: float
    attention: float | None


@dataclass(frozen=True, slots=True)
class Branch:
    letter: str
    stance: Stance
    y: float
    attention: float | None
    leaves: list[Leaf]


@dataclass(frozen=True, slots=True)
class Picture:
    height: float
    middle: float
    branches: list[Branch]
    left_out: int


def letter_of(index: int) -> str:
    """Passages go by letters, since claims go by numbers."""
    return (letter_of(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def picture_of(pool: Sequence[Evidence]) -> Picture | None:
    """None when the graph took no part in the verdict."""
    if all(evidence.attention is None for evidence in pool):
        return None
    heaviest = sorted(range(len(pool)), key=lambda index: -(pool[index].attention or 0))[:_MOST_PASSAGES]
    branches = []
    top: float = _TOP
    for index in sorted(heaviest):
        evidence = pool[index]
        found = _leaves(evidence)
        height = max(len(found) * _LEAF_HEIGHT + 8, _LEAST_ROW_HEIGHT)
        y = top + height / 2
        leaves = [
            Leaf(kind, label, y + (place - (len(found) - 1) / 2) * _LEAF_HEIGHT, attention)
            for place, (kind, label, attention) in enumerate(found)
        ]
        branches.append(Branch(letter_of(index), evidence.stance, y, evidence.attention, leaves))
        top += height
    return Picture(top + 12, (branches[0].y + branches[-1].y) / 2, branches, len(pool) - len(branches))


def _leaves(evidence: Evidence) -> list[tuple[str, str, float | None]]:
    references = sorted(evidence.references, key=lambda reference: -(reference.attention or 0))[:_MOST_REFERENCES]
    leaves = [("reference", _short(site_of(reference.url)), reference.attention) for reference in references]
    return [("context", "context", evidence.context_attention), *leaves] if evidence.context else leaves


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
