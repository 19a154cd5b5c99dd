"""From a head's raw scores to probabilities and thresholds."""

import math
from collections.abc import Sequence

import numpy as np

from ..model.calibration import Calibration, Threshold
from ..pan.analysis import threshold_at
from ..text.labelled import HUMAN, MACHINE
from .logistic import fit_bounded
from .rows import Rows

RATES = (0.01, 0.05)
_BANDS = (160, 80, 40)  # words
_FEWEST_HUMANS = 1000  # in a band
_FEWEST_ROWS_FOR_KNOTS = 1000
_LEAST_SLOPE = 0.05  # for each standard deviation: a head never turns round


def calibrate(raw: np.ndarray, rows: Rows, weight: np.ndarray, by_length: bool, human_odds: float) -> Calibration:
    shares = [0.05, 0.5, 0.95] if by_length and len(rows) >= _FEWEST_ROWS_FOR_KNOTS else [0.5]
    knots = np.unique(np.quantile(rows.words, shares).astype(int))
    n, scale = len(knots), max(float(raw.std()), 1e-9)
    hats = np.column_stack([np.interp(np.log(rows.words), np.log(knots), unit) for unit in np.eye(n)])
    x = np.hstack([hats * raw[:, None] / scale, hats])
    # Length is no evidence, so the classes weigh the same around each knot.
    totals = np.stack([(weight * (rows.y == label)) @ hats for label in (HUMAN, MACHINE)])
    weight = weight * (hats * (totals.mean(0) / np.maximum(totals, 1e-9))[rows.y]).sum(1)
    # A weak prior keeps the slope finite where the classes separate completely.
    found = fit_bounded(x, rows.y, weight, np.full(2 * n, 0.1 / len(rows)), [_LEAST_SLOPE] * n + [None] * n)[:, 0]
    slopes, intercepts = found[:n] / scale, found[n:] - np.log(human_odds)
    return Calibration(words=knots.tolist(), slopes=slopes.tolist(), intercepts=intercepts.tolist())


def _bands(rows: Rows) -> dict[int, np.ndarray]:
    """Row masks by the least number of words. A band with few human texts joins the next shorter one."""
    bands, left = {}, np.ones(len(rows), bool)
    for low in _BANDS:
        band = left & (rows.words >= low)
        if min((rows.y[part] == HUMAN).sum() for part in (band, left & ~band)) >= _FEWEST_HUMANS:
            bands[low], left = band, left & ~band
    return dict(sorted({0: left, **bands}.items()))


def _above(p: np.ndarray, rows: Rows, rate: float) -> np.ndarray:
    """When each fold is judged by a threshold set on the others."""
    humans, above = rows.y == HUMAN, np.zeros(len(rows), bool)
    for used, judged in rows.splits():
        others = p[used & humans]
        above[judged] = p[judged] > threshold_at(others if len(others) else p[humans], rate)
    return above


def humans_needed(fpr: float) -> int:
    """To be 95% sure that a threshold above all of them keeps this rate."""
    return math.ceil(math.log(0.05) / math.log(1 - fpr))


def _threshold(p: np.ndarray, rows: Rows, fpr: float, low: int, thorough: bool, old: Sequence[Threshold]) -> Threshold:
    """A threshold lets more through on new sources than on those it was set on. So it is raised until it does not."""
    humans, machines = rows.y == HUMAN, rows.y == MACHINE
    rate = next((rate for rate in np.linspace(fpr, 0, 21) if _above(p, rows, rate)[humans].mean() <= fpr), 0.0)
    floor = max((t.p_machine for t in old if t.fpr == fpr and humans.sum() < humans_needed(fpr)), default=0.0)
    above = _above(p, rows, rate) & (p > floor)
    return Threshold(
        fpr=fpr,
        thorough=thorough,
        from_words=low,
        p_machine=max(threshold_at(p[humans], rate), floor),
        humans=int(humans.sum()),
        fpr_reached=float(above[humans].mean()),
        tpr_reached=float(above[machines].sum() / max(machines.sum(), 1)),
    )


def thresholds(p: np.ndarray, rows: Rows, thorough: bool, old: Sequence[Threshold] = ()) -> list[Threshold]:
    """`p` is out of fold. Human texts that are too few for a rate may raise an `old` threshold, but never lower it."""
    bands = _bands(rows).items()
    return [_threshold(p[band], rows[band], fpr, low, thorough, old) for fpr in RATES for low, band in bands]
