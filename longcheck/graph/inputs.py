"""What the network is given for one claim. Changing a size calls for new weights."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

LOGIT_SCALE = 5
MATCH_SIZE = 13
NLI_SIZE = 6 + MATCH_SIZE
EVIDENCE_SIZE = NLI_SIZE + 2
EXTRAS_SIZE = 3
NEIGHBOUR_SIZE = 3 + MATCH_SIZE


class NodeTexts(NamedTuple):
    """What the nested encoder reads of an evidence node and its neighbours."""

    pair: tuple[str, str]
    context: tuple[str, ...]
    references: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class NodeInput:
    """An evidence node, with the features of its context and reference nodes."""

    features: Tensor
    """The probabilities of its three stances, their logarithms over LOGIT_SCALE, and its matches."""
    vector: Tensor
    extras: Tensor
    """Two measures of doubt about the claim's words, and whether the source is the user's own. Not for format 1."""
    relevance: float
    authority: float
    context: Tensor | None
    references: tuple[Tensor, ...]
    texts: NodeTexts


@dataclass(frozen=True, slots=True)
class GraphInput:
    nodes: tuple[NodeInput, ...]
    together: Tensor
    """The features of the most relevant excerpt, which the verdict reads directly."""
    together_vector: Tensor
