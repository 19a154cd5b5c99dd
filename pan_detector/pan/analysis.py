"""Beyond PAN's measures: operating points and bootstrap intervals."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import PanDetectorError
from .measures import MEASURES, measures
from .truth import Truth


def threshold_at(negatives: np.ndarray, fpr: float) -> float:
    """The lowest threshold that at most `fpr` of the negatives lie above."""
    allowed = min(math.floor(fpr * len(negatives) + 1e-9), len(negatives) - 1)
    return float(np.sort(negatives)[len(negatives) - 1 - allowed])


def operating_point(y: np.ndarray, p: np.ndarray, threshold: float | None) -> dict[str, float | None]:
    if threshold is None:
        return dict.fromkeys(("threshold", "fpr", "tpr", "accuracy"))
    above = p > threshold
    fpr, tpr = (float(above[y == label].mean()) if (y == label).any() else None for label in (0, 1))
    return {"threshold": threshold, "fpr": fpr, "tpr": tpr, "accuracy": float((above == y).mean())}


def resamples(size: int, count: int, seed: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(seed)
    return (rng.integers(size, size=size) for _ in range(count))


def interval(values: Sequence[float | None] | np.ndarray) -> list[float] | None:
    """The central 95% of the defined values."""
    defined = [value for value in values if value is not None]
    return [float(bound) for bound in np.percentile(defined, [2.5, 97.5])] if defined else None


def _figures(y: np.ndarray, p: np.ndarray, is_pairs: bool, fpr: float, fallback: float | None) -> dict[str, Any]:
    threshold = threshold_at(p[y == 0], fpr) if (y == 0).any() else fallback
    return {**measures(y, p, is_pairs), **operating_point(y, p, threshold)}


def analyse(truth: Truth, p: np.ndarray, fpr: float, by: Sequence[str], rounds: int, seed: int) -> dict[str, Any]:
    """The content of analysis.json. A group without class 0, such as one generator's, takes the overall threshold."""
    y = truth.y()

    def summary(rows: np.ndarray, fallback: float | None) -> dict[str, Any]:
        draws = [rows[draw] for draw in resamples(len(rows), rounds, seed)]
        # A draw that happens to lose a class has no comparable mean.
        again = [_figures(y[d], p[d], truth.is_pairs, fpr, fallback) for d in draws if np.ptp(y[d]) == np.ptp(y[rows])]
        intervals = {key: interval([figures[key] for figures in again]) for key in (*MEASURES, "tpr", "accuracy")}
        return {"cases": len(rows), **_figures(y[rows], p[rows], truth.is_pairs, fpr, fallback), "intervals": intervals}

    overall = summary(np.arange(len(y)), None)
    breakdown = {}
    for key in by:
        if not (groups := truth.groups(key.lower())):
            known = sorted({name for notes in truth.notes.values() for name in notes})
            raise PanDetectorError(f"no line of the truth has the key {key!r}; it has: {', '.join(known)}")
        breakdown[key] = {name: summary(rows, overall["threshold"]) for name, rows in groups.items()}
    return {"target_fpr": fpr, "bootstrap": rounds, "overall": overall, "by": breakdown}
