"""Fitting the calibration on claims that the network was not trained on."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from longcheck.graph.weights import Calibration, verdict_log_odds
from longcheck.lab.examples import Example

THRESHOLD = 0.7
# The shares of false claims that may be shown as supported, and of true ones as refuted.
FALSE_SUPPORTED, TRUE_REFUTED = 0.09, 0.045
_BIASES = [step / 20 for step in range(40, -41, -1)]


def fit_calibration(logits: Tensor, examples: Sequence[Example]) -> Calibration:
    """Take the boldest biases that keep within the error budgets, then fit `p_true` by maximum likelihood."""
    labels = torch.tensor([example.claim.label for example in examples])
    allowed = torch.tensor([[each.graph.may_support, True, each.graph.may_refute] for each in examples])

    def shown(calibration: Calibration, side: int, among: Tensor) -> float:
        return ((calibration.probabilities(logits) * allowed)[among, side] >= THRESHOLD).float().mean().item()

    fitted = Calibration()
    for _ in range(3):  # each bias moves the other side a little
        for name, side, among, budget in (
            ("support_bias", 0, ~labels, FALSE_SUPPORTED),
            ("refute_bias", 2, labels, TRUE_REFUTED),
        ):
            trials = [fitted.model_copy(update={name: bias}) for bias in _BIASES]
            fitted = next((trial for trial in trials if shown(trial, side, among) <= budget), trials[-1])

    shares = (fitted.probabilities(logits) * allowed).tolist()
    inputs = [
        [1.0, verdict_log_odds(share[0], share[2]), each.graph.lean]
        for share, each in zip(shares, examples, strict=True)
    ]
    return fitted.model_copy(update={"truth": _logistic_regression(torch.tensor(inputs), labels.float())})


def _logistic_regression(inputs: Tensor, labels: Tensor) -> tuple[float, ...]:
    """The rarer class counts for more, since the paper's macro-F1 weighs both alike; by half, to stay calibrated."""
    balance = ((1 - labels.mean()) / labels.mean().clamp(min=0.01)).sqrt()
    weights = torch.zeros(inputs.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([weights], lr=0.03)
    for _ in range(500):
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(inputs @ weights, labels, pos_weight=balance).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    return tuple(round(weight, 3) for weight in weights.tolist())
