"""How far a mean over answers would move with another draw of as many questions."""

from collections.abc import Sequence

import numpy as np

_RESAMPLES = 4000
_AT_A_TIME = 100


def interval_of_mean(values: Sequence[float]) -> tuple[float, float] | None:
    """The 95% percentile bootstrap interval. It is seeded, and the values' order does not matter."""
    if len(values) < 2:
        return None
    # Scores are ratios of small numbers, so drawing how often each occurs costs the same for a million answers.
    distinct, counts = np.unique(np.round(values, 9), return_counts=True)
    random = np.random.default_rng(0)
    draws = (random.multinomial(len(values), counts / len(values), _AT_A_TIME) for _ in range(_RESAMPLES // _AT_A_TIME))
    low, high = np.quantile(np.concatenate([drawn @ distinct for drawn in draws]) / len(values), [0.025, 0.975])
    return round(float(low), 9), round(float(high), 9)
