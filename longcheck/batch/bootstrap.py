"""The seeded percentile bootstrap: how far a figure would move with another draw of as many cases."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

_RESAMPLES = 2000
_RESAMPLES_OF_A_MEAN = 4000
_AT_A_TIME = 100


def resamples(count: int) -> Iterator[NDArray[np.int64]]:
    """The places drawn for each resample. They depend on `count` alone, so that runs over the same cases are paired."""
    random = np.random.default_rng(0)
    return (random.integers(count, size=count) for _ in range(_RESAMPLES))


def interval_of(figures: NDArray[np.float64]) -> tuple[float, float]:
    """The middle 95% of the resamples' figures."""
    low, high = np.quantile(figures, [0.025, 0.975])
    return float(low), float(high)


def interval_of_mean(values: Sequence[float]) -> tuple[float, float] | None:
    """The values' order does not matter."""
    if len(values) < 2:
        return None
    # Scores are ratios of small numbers, so drawing how often each occurs costs the same for a million answers.
    distinct, counts = np.unique(np.round(values, 9), return_counts=True)
    random = np.random.default_rng(0)
    draws = (
        random.multinomial(len(values), counts / len(values), _AT_A_TIME)
        for _ in range(_RESAMPLES_OF_A_MEAN // _AT_A_TIME)
    )
    low, high = interval_of(np.concatenate([drawn @ distinct for drawn in draws]) / len(values))
    return round(low, 9), round(high, 9)
