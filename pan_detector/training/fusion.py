"""Fitting a fusion, which is a softmax over kinds of text, and its calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..model.calibration import Calibration
from ..model.features import signal_of
from ..model.head import Fusion
from ..text.labelled import HUMAN, MACHINE
from .logistic import fit_bounded
from .preset import Kind
from .rows import Rows

_PENALTY = 0.001
_FEWEST_ROWS_BY_LENGTH = 1000
_LEAST_SLOPE = 0.05  # for each standard deviation: a calibration never turns round


@dataclass(frozen=True)
class Recipe:
    """`least_weights` are by feature, for each standard deviation and with the feature's sign."""

    features: Sequence[str]
    least_weights: Mapping[str, float] = field(default_factory=dict)
    by_kind: bool = False  # whether the fusion tells kinds of machine text apart
    by_length: bool = True  # of the calibration
    prior: float = 0.5
    kinds: Mapping[str, Kind] = field(default_factory=dict)


def calibrate(raw: np.ndarray, rows: Rows, recipe: Recipe) -> Calibration:
    shares = [0.05, 0.5, 0.95] if recipe.by_length and len(rows) >= _FEWEST_ROWS_BY_LENGTH else [0.5]
    knots, weight = np.unique(np.quantile(rows.words, shares).astype(int)), rows.weights()
    n, scale = len(knots), max(float(raw.std()), 1e-9)
    hats = np.column_stack([np.interp(np.log(rows.words), np.log(knots), unit) for unit in np.eye(n)])
    x = np.hstack([hats * raw[:, None] / scale, hats])
    # Length is no evidence, so the classes weigh the same around each knot.
    totals = np.stack([(weight * (rows.y == label)) @ hats for label in (HUMAN, MACHINE)])
    weight = weight * (hats * (totals.mean(0) / np.maximum(totals, 1e-9))[rows.y]).sum(1)
    # A weak prior keeps the slope finite where the classes separate completely.
    found = fit_bounded(x, rows.y, weight, np.full(2 * n, 0.1 / len(rows)), [_LEAST_SLOPE] * n + [None] * n)[:, 0]
    slopes, intercepts = found[:n] / scale, found[n:] + np.log(recipe.prior / (1 - recipe.prior))
    return Calibration(words=knots.tolist(), slopes=slopes.tolist(), intercepts=intercepts.tolist(), prior=recipe.prior)


def special_kinds(rows: Rows, kinds: Mapping[str, Kind]) -> dict[str, Kind]:
    """Those with limits, unless they are most of the machine texts, and so what the model is for."""
    special = {name: kind for name, kind in kinds.items() if kind.signals or not kind.calibrated}
    return special if np.isin(rows.kind[rows.y == MACHINE], list(special)).mean() < 0.5 else {}


def fit_fusion(x: np.ndarray, rows: Rows, recipe: Recipe) -> tuple[Fusion, Calibration]:
    weight, least = rows.weights(), [*map(recipe.least_weights.get, recipe.features), None]
    is_switch = np.isin(x, (0, 1)).all(0)  # it needs large weights, to turn kinds on and off
    centres = np.average(x, 0, weight)
    centres = np.where(is_switch, centres.round(), centres)  # in its usual position, a switch adds nothing
    scales = np.append(np.where(x.std(0) > 1e-9, x.std(0), 1), 1) * [np.sign(low or 1) for low in least]
    columns = np.column_stack([x - centres, np.ones(len(x))]) / scales
    penalty = np.append(np.maximum(_PENALTY * ~is_switch, 1 / len(rows)), 0)
    kinds, classes = (rows if recipe.by_kind else replace(rows, kind=np.full(len(rows), "machine"))).classes()
    special = special_kinds(rows, recipe.kinds)
    limits = [special.get(kind, Kind()).signals for kind in kinds]
    unused = [[bool(own and signal_of(name) not in own) for own in limits] for name in recipe.features]
    lowest, is_unused = [low and abs(low) for low in least], np.array([*unused, [False] * len(kinds)])
    weights = fit_bounded(columns, classes, weight, penalty, lowest, tolerance=1e-8, unused=is_unused) / scales[:, None]
    fusion = Fusion(features=list(recipe.features), centres=centres.tolist(), kinds=kinds, weights=weights.tolist())
    kept = ~np.isin(rows.kind, [name for name, kind in special.items() if not kind.calibrated])
    return fusion, calibrate(fusion(x, rows.words)[kept], rows[kept], recipe)


def recalibrated(calibration: Calibration, z: np.ndarray, rows: Rows) -> tuple[Calibration, np.ndarray]:
    """For these rows alone, from the left-out log-odds `z` that it gives them; and their new log-odds."""
    line = calibrate(z, rows, Recipe([], by_length=False, prior=calibration.prior))
    slopes, intercepts = line.slopes[0] * np.array(calibration.slopes), line(np.array(calibration.intercepts), 1)
    return calibration.model_copy(update={"slopes": slopes.tolist(), "intercepts": intercepts.tolist()}), line(z, 1)


def left_out_log_odds(x: np.ndarray, rows: Rows, recipe: Recipe) -> np.ndarray:
    """For each row, from a fusion and a calibration that were fitted without its fold."""
    z = np.zeros(len(rows))
    for fold, used in rows.splits():
        (fusion, calibration), own = fit_fusion(x[used], rows[used], recipe), rows.fold == fold
        z[own] = calibration(fusion(x[own], rows.words[own]), rows.words[own])
    return z
