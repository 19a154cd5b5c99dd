"""Beyond PAN's measures: operating points and bootstrap intervals."""

import hashlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import PanDetectorError
from .measures import MEASURES, measures
from .truth import Truth

# What a group with one class shows in place of a mean.
SHARES = {"found": "machine texts found", "flagged": "human texts flagged", "correct": "pairs answered rightly"}


def group_measures(
    y: np.ndarray, p: np.ndarray, is_pairs: bool, measure: Callable[..., dict[str, Any]] = measures
) -> dict[str, Any]:
    """PAN's measures, but for those that need both classes where there is one. PAN's mean would count them as 0."""
    found = measure(y, p, is_pairs)
    if np.ptp(y):
        return found
    share = "correct" if is_pairs else "found" if y[0] else "flagged"
    counted = p < 0.5 if is_pairs and not y[0] else p > 0.5
    return found | dict.fromkeys(("roc-auc", "f1", "f05u", "mean")) | {share: float(counted.mean())}


def needed_negatives(fpr: float) -> int:
    """With fewer, `fpr` of them is less than one text, and the threshold is merely the highest score seen."""
    return math.ceil(1 / fpr - 1e-9) if fpr else 1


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


def digest(values: np.ndarray) -> str:
    """Names answers or labels by their values, whatever file they came in."""
    return hashlib.sha256(values.astype("<f8").tobytes()).hexdigest()[:8]


def resamples(size: int, count: int, seed: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(seed)
    return (rng.integers(size, size=size) for _ in range(count))


def interval(values: Sequence[float | None] | np.ndarray) -> list[float] | None:
    """The central 95% of the values that are neither None nor NaN."""
    numbers = np.array(values, float)
    defined = numbers[~np.isnan(numbers)]
    return [float(bound) for bound in np.percentile(defined, [2.5, 97.5])] if len(defined) else None


def _figures(y: np.ndarray, p: np.ndarray, is_pairs: bool, fpr: float, given: float | None) -> dict[str, Any]:
    threshold = threshold_at(p[y == 0], fpr) if given is None and (y == 0).any() else given
    return {**group_measures(y, p, is_pairs), **operating_point(y, p, threshold)}


def analyse(
    truth: Truth,
    p: np.ndarray,
    fpr: float,
    by: Sequence[str],
    lengths: Mapping[str, np.ndarray],
    rounds: int,
    seed: int,
) -> dict[str, Any]:
    """The content of analysis.json. A group with one class, such as one generator's, takes the overall threshold."""
    y = truth.y()

    def summary(rows: np.ndarray, fallback: float | None) -> dict[str, Any]:
        given = None if np.ptp(y[rows]) else fallback
        set_on = int((y[rows] == 0 if given is None else y == 0).sum())
        draws = [rows[draw] for draw in resamples(len(rows), rounds, seed)]
        # A draw that happens to lose a class has no comparable mean.
        again = [_figures(y[d], p[d], truth.is_pairs, fpr, given) for d in draws if np.ptp(y[d]) == np.ptp(y[rows])]
        found = _figures(y[rows], p[rows], truth.is_pairs, fpr, given)
        estimated = (*MEASURES, "tpr", "accuracy", *(found.keys() & SHARES.keys()))
        return {
            "cases": len(rows),
            **found,
            "set_on": set_on,
            "too_few": 0 < set_on < needed_negatives(fpr),
            "intervals": {key: interval([figures[key] for figures in again]) for key in estimated},
        }

    overall = summary(np.arange(len(y)), None)
    breakdown = {}
    for key in by:
        if not (groups := truth.groups(key.lower())):
            known = sorted({name for notes in truth.notes.values() for name in notes})
            raise PanDetectorError(f"no line of the truth has the key {key!r}; it has: {', '.join(known)}")
        breakdown[key] = {name: summary(rows, overall["threshold"]) for name, rows in groups.items()}
    by_length = {
        name: {"cases": len(rows), **group_measures(y[rows], p[rows], truth.is_pairs)} for name, rows in lengths.items()
    }
    return {"target_fpr": fpr, "bootstrap": rounds, "overall": overall, "by": breakdown, "by_length": by_length}
