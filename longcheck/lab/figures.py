"""The paper's figures. A claim that could not be checked counts as a miss."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from longcheck.batch.bootstrap import interval_of, resamples
from longcheck.records import CheckedClaim, Record, Usage

_BINS = 10


class ClassFigures(Record):
    precision: float
    recall: float
    f1: float
    shown_supported: float
    shown_refuted: float


class Figures(Record):
    claims: int
    failed: int
    true: ClassFigures
    false: ClassFigures
    macro_f1: float
    interval: tuple[float, float]
    """95%, by resampling the claims."""
    calibration_error: float | None
    usage: Usage
    gain: tuple[float, float] | None = None
    """The paired 95% interval of this run's macro-F1 less the first run's."""
    f1_at_k: float | None = None


def macro_f1(labels: Sequence[bool], guesses: Sequence[bool | None]) -> float:
    return float(_macro_f1(_coded(labels), _coded(guesses)))


def resampled_macro_f1(labels: Sequence[bool], guesses: Sequence[bool | None]) -> NDArray[np.float64]:
    """Runs over the same claims get the same draws, so that their differences are paired."""
    gold, guessed = _coded(labels), _coded(guesses)
    return np.array([_macro_f1(gold[pick], guessed[pick]) for pick in resamples(len(gold))])


def figures_of(labels: Sequence[bool], claims: Sequence[CheckedClaim], usage: Usage) -> Figures:
    guesses = [claim.label for claim in claims]
    return Figures(
        claims=len(claims),
        failed=guesses.count(None),
        true=_class_figures(True, labels, claims),
        false=_class_figures(False, labels, claims),
        macro_f1=macro_f1(labels, guesses),
        interval=interval_of(resampled_macro_f1(labels, guesses)),
        calibration_error=_calibration_error(labels, claims),
        usage=usage,
    )


def _class_figures(side: bool, labels: Sequence[bool], claims: Sequence[CheckedClaim]) -> ClassFigures:
    members = [claim for label, claim in zip(labels, claims, strict=True) if label is side]
    hits, guessed = (sum(claim.label is side for claim in group) for group in (members, claims))
    verdicts = [claim.verdict for claim in members]
    return ClassFigures(
        precision=hits / max(1, guessed),
        recall=hits / max(1, len(members)),
        f1=2 * hits / max(1, guessed + len(members)),
        shown_supported=verdicts.count("supported") / max(1, len(members)),
        shown_refuted=verdicts.count("refuted") / max(1, len(members)),
    )


def _calibration_error(labels: Sequence[bool], claims: Sequence[CheckedClaim]) -> float | None:
    known = [(label, claim.p_true) for label, claim in zip(labels, claims, strict=True) if claim.p_true is not None]
    gaps = [0.0] * _BINS
    for label, p_true in known:
        gaps[min(_BINS - 1, int(p_true * _BINS))] += label - p_true
    return sum(map(abs, gaps)) / len(known) if known else None


def _coded(labels: Sequence[bool | None]) -> NDArray[np.int64]:
    return np.array([-1 if label is None else int(label) for label in labels], dtype=np.int64)


def _macro_f1(gold: NDArray[np.int64], guessed: NDArray[np.int64]) -> float:
    sides = [(gold == side, guessed == side) for side in (0, 1)]
    return float(np.mean([2 * (real & said).sum() / max(1, real.sum() + said.sum()) for real, said in sides]))
