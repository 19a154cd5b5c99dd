"""Fitting one method's head: a blend of trees and single features, calibrated."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..heads import Classifier
from ..manifest import Head
from .calibration import calibrate, thresholds
from .logistic import fit_bounded
from .rows import Rows
from .settling import deciding_rows, settling_level
from .trees import Trees

Columns = Mapping[str, np.ndarray]
_PENALTY = 0.001
_FEWEST_ROWS = 30


@dataclass(frozen=True)
class FittedHead:
    """`p` is out of fold, for `rows`. `p_early` is the same when reading may stop early."""

    classifier: Classifier
    rows: Rows
    p: np.ndarray
    p_early: np.ndarray
    trees: Trees | None


def _levels(rows: Rows) -> np.ndarray:
    """An intercept for each source, so that weights are chosen as a pair needs them: to rank within a source.

    Sources with few rows of a class share one.
    """
    own = [rows.source == source for source in np.unique(rows.source)]
    own = [mask for mask in own if np.bincount(rows.y[mask], minlength=2).min() >= _FEWEST_ROWS]
    return np.column_stack([*own, sum(own, np.zeros(len(rows))) == 0])


def fit_head(
    columns: Columns,
    directions: Mapping[str, int],
    rows: Rows,
    trees: Trees | None = None,
    *,
    by_length: bool = True,
    human_odds: float = 1,
    settles: bool = False,
) -> FittedHead:
    """`directions` name the features that enter on their own: 1 if higher means machine, -1 if human, 0 if unknown."""
    parts = [*(columns[name] for name in directions), *([trees.margins] if trees else [])]
    signs = [*directions.values(), *([1] if trees else [])]
    x = np.column_stack(parts)
    centres = np.where(np.arange(len(parts)) < len(directions), x.mean(0), 0)
    scales = np.where(x.std(0) > 1e-9, x.std(0), 1) * [sign or 1 for sign in signs]
    x = (x - centres) / scales
    levels = _levels(rows)
    lowest = [0.0 if sign else None for sign in signs] + [None] * levels.shape[1]
    penalty = np.diag([max(_PENALTY, 1 / len(rows))] * len(parts) + [0] * levels.shape[1])
    found = fit_bounded(np.hstack([x, levels]), rows.y, rows.weights(), lowest, penalty)[: len(parts)]
    if not found.any():  # nothing helps on these rows, so the stated directions stand
        found += 1
    raw, weights = x @ found, found / scales

    calibration = calibrate(raw, rows, by_length, human_odds)
    p = calibration.p_machine(raw, rows.words)
    level = settling_level(p, rows) if settles else None
    p_early = p[deciding_rows(p, rows, level)]
    head = Head(
        tree_features=trees.features if trees else [],
        tree_weight=weights[-1] if trees else 0,
        weights=dict(zip(directions, weights.tolist(), strict=False)),
        centres=dict(zip(directions, centres.tolist(), strict=False)),
        calibration=calibration,
        settled_at=level,
        thresholds=thresholds(p, rows, thorough=True) + (thresholds(p_early, rows, thorough=False) if level else []),
    )
    return FittedHead(Classifier(head, trees.booster if trees else None), rows, p, p_early, trees)
