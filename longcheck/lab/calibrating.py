"""Fitting the calibration on claims that the network was not trained on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from longcheck.graph.weights import Calibration, verdict_log_odds
from longcheck.lab.examples import Example
from longcheck.lab.packs import ANSWERS, kind_of

THRESHOLD = 0.7
_BIASES = [step / 20 for step in range(30, -61, -1)]


@dataclass(frozen=True)
class Budget:
    """The errors that may be made in each pack. Each bias is the boldest that keeps within all of its own."""

    false_supported: float
    """The share of the false claims that are shown as supported."""
    true_among_refuted: float
    """The share of the claims shown as refuted that are true."""
    most_refute_bias: float
    """Neither share sees a claim turn red that is wrong but not contradicted."""


_FOR_CLAIMS = Budget(false_supported=0.115, true_among_refuted=0.22, most_refute_bias=1.5)
_FOR_ANSWERS = Budget(false_supported=0.36, true_among_refuted=0.24, most_refute_bias=0)


def budget_for(pack: Path) -> Budget:
    """An answer has many sentences, and one false alarm fails it."""
    return _FOR_ANSWERS if kind_of(pack) == ANSWERS else _FOR_CLAIMS


def fit_calibration(logits: Tensor, examples: Sequence[Example], budgets: Mapping[str, Budget]) -> Calibration:
    """Take the biases, then fit `p_true` by maximum likelihood, for which each pack counts alike."""
    labels = torch.tensor([example.is_true for example in examples])
    sizes = Counter(example.pack for example in examples)
    weights = torch.tensor([1 / sizes[example.pack] for example in examples])
    packs = {name: torch.tensor([example.pack == name for example in examples]) for name in sizes}
    allowed = torch.tensor([[each.graph.may_support, True, each.graph.may_refute] for each in examples])

    def is_within_budget(calibration: Calibration, side: int) -> bool:
        shown = (calibration.probabilities(logits) * allowed)[:, side] >= THRESHOLD
        errors, among = (shown & ~labels, ~labels) if side == 0 else (shown & labels, shown)
        most = {name: each.true_among_refuted if side else each.false_supported for name, each in budgets.items()}
        return all((errors & pack).sum() <= most[name] * (among & pack).sum() for name, pack in packs.items())

    fitted, most_refute_bias = Calibration(), max(budgets[name].most_refute_bias for name in packs)
    for _ in range(3):  # each bias moves the other side a little
        for name, side, most in (("support_bias", 0, _BIASES[0]), ("refute_bias", 2, most_refute_bias)):
            trials = [fitted.model_copy(update={name: bias}) for bias in _BIASES if bias <= most]
            fitted = next((trial for trial in trials if is_within_budget(trial, side)), trials[-1])

    shares = (fitted.probabilities(logits) * allowed).tolist()
    inputs = [
        [1.0, verdict_log_odds(share[0], share[2]), each.graph.lean]
        for share, each in zip(shares, examples, strict=True)
    ]
    truth = _logistic_regression(torch.tensor(inputs), labels.float(), weights / weights.mean())
    return fitted.model_copy(update={"truth": truth})


def _logistic_regression(inputs: Tensor, labels: Tensor, weights: Tensor) -> tuple[float, ...]:
    factors = torch.zeros(inputs.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([factors], lr=0.03)
    for _ in range(500):
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(inputs @ factors, labels, weights).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    return tuple(round(factor, 3) for factor in factors.tolist())
