"""The weights file: the network's tensors, with a versioned note of what they were trained for."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import torch
from pydantic import JsonValue, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from longcheck.errors import InputError
from longcheck.files import write_whole
from longcheck.graph.network import EvidenceNetwork
from longcheck.records import Record

SHIPPED_WEIGHTS = Path(__file__).with_name("stacked.safetensors")
SHIPPED_NESTED_WEIGHTS = Path(__file__).with_name("nested.safetensors")
SHIPPED_MULTILINGUAL_WEIGHTS = Path(__file__).with_name("multilingual.safetensors")
_NOTE = "longcheck"


class Calibration(Record):
    """The few numbers that are fitted after training, on other claims."""

    support_bias: float = 0.0
    refute_bias: float = 0.0
    truth: tuple[float, float, float] = (0.0, 0.3, 0.3)
    """The log-odds that a claim is true: a constant, then the weights of the verdict's log-odds and of the lean."""
    cut_off: float = 0.05
    """The least quality that enters the pool."""

    def probabilities(self, logits: Tensor) -> Tensor:
        return (logits + torch.tensor([self.support_bias, 0.0, self.refute_bias])).softmax(-1)

    def p_true(self, supported: float, refuted: float, lean: float) -> float:
        constant, of_verdict, of_lean = self.truth
        odds = math.exp(constant + of_verdict * verdict_log_odds(supported, refuted) + of_lean * lean)
        # A claim is at least as likely to be true as to be shown true, and likewise false.
        return min(max(odds / (1 + odds), supported), 1 - refuted)


@dataclass(frozen=True)
class Calibrations:
    """What the user's own sources leave unsettled is mostly an error, but on the web it is mostly true."""

    web: Calibration = field(default_factory=Calibration)
    own: Calibration | None = None

    def of(self, *, own: bool) -> Calibration:
        return self.own if own and self.own else self.web


def verdict_log_odds(supported: float, refuted: float) -> float:
    return math.log((supported + 0.01) / (refuted + 0.01))


class WeightsNote(Record):
    format: Literal[1, 2] = 2
    nli_model: str
    rerank_model: str
    reader: str | None = None
    """The digest of the reader's adapter that it was trained over, if any."""
    vector_size: int
    nested_size: int | None = None
    """The width of the nested encoder. Stacked weights have none."""
    messages: bool = True
    calibration: Calibration = Calibration()
    own_calibration: Calibration | None = None
    """For the user's own sources. Without it, `calibration` serves for those too."""
    training: dict[str, JsonValue]

    @property
    def calibrations(self) -> Calibrations:
        return Calibrations(self.calibration, self.own_calibration)


def save_weights(path: Path, network: EvidenceNetwork, note: WeightsNote) -> None:
    write_whole(path, save(network.state_dict(), metadata={_NOTE: note.model_dump_json(exclude_none=True)}))


def load_weights(path: Path) -> tuple[EvidenceNetwork, WeightsNote]:
    try:
        with safe_open(path, framework="pt") as stored:
            note = WeightsNote.model_validate_json((stored.metadata() or {}).get(_NOTE, ""))
        network = EvidenceNetwork(
            note.vector_size, messages=note.messages, nested_size=note.nested_size, residual=note.format > 1
        )
        network.load_state_dict(load_file(path))
    except (OSError, SafetensorError) as error:
        raise InputError(f"cannot read the weights {path}: {error}") from error
    except (ValidationError, RuntimeError) as error:
        raise InputError(f"{path} was not made by `longcheck train`, or was made by a newer release") from error
    return network.eval(), note
