"""Comparing two systems' answers to the same cases, by a paired bootstrap."""

import numpy as np

from .analysis import SHARES, group_measures, interval, resamples
from .measures import MEASURES
from .truth import Truth


def _p_value(differences: np.ndarray) -> float:
    """Two-sided. The data count as one more draw, so that it is never 0."""
    rarer = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(2 * (rarer + 1) / (len(differences) + 1), 1.0)


def compare(
    truth: Truth, p: np.ndarray, other: np.ndarray, rounds: int, seed: int
) -> dict[str, dict[str, float | None]]:
    """The content of comparison.json: each measure of `p` minus that of `other`."""
    y = truth.y()

    def differences(rows: np.ndarray) -> dict[str, float | None]:
        first, second = (group_measures(y[rows], answers[rows], truth.is_pairs) for answers in (p, other))
        keys = (key for key in (*MEASURES, *SHARES) if key in first)
        # Rounded, so that equal measures tie even if they were summed in another order.
        return {key: None if first[key] is None else round(first[key] - second[key], 12) for key in keys}

    # A draw that happens to lose a class has no comparable mean.
    drawn = [differences(rows) for rows in resamples(len(y), rounds, seed) if np.ptp(y[rows]) == np.ptp(y)]
    result = {}
    for key, difference in differences(np.arange(len(y))).items():
        values = np.array([draw[key] for draw in drawn], float)
        bounds = interval(values)
        low, high = bounds or (None, None)
        result[key] = {"difference": difference, "low": low, "high": high, "p": _p_value(values) if bounds else None}
    return result
