"""What a classifier's forward pass gives."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor


class Classified(NamedTuple):
    logits: Tensor
    vectors: Tensor
    """Each text's first token, which the logits were read from."""
    tokens: Sequence[Tensor]
    """Each text's tokens as they enter the last layer, where the first token last consults them."""
