"""Thresholds for the verdict machine, by a text's length, and the error rates that they have on other folds."""

import math
from collections.abc import Mapping

import numpy as np

from ..model.calibration import Threshold
from ..model.head import Head
from ..pan.analysis import threshold_at
from ..text.labelled import HUMAN
from .rows import Rows

RATES = (0.01, 0.05)
_BANDS = (160, 80, 45)  # words
_FEWEST_IN_A_BAND, _FEWEST_IN_A_GENRE = 1000, 100  # human texts


def humans_needed(fpr: float) -> int:
    """To be 95% sure that a threshold above all of them keeps this rate."""
    return math.ceil(math.log(0.05) / math.log(1 - fpr))


def _bands(rows: Rows) -> dict[int, np.ndarray]:
    """Row masks by the least number of words. A band with few human texts joins the next shorter one."""
    bands, left = {}, np.ones(len(rows), bool)
    for low in _BANDS:
        band = left & (rows.words >= low)
        if min((rows.y[part] == HUMAN).sum() for part in (band, left & ~band)) >= _FEWEST_IN_A_BAND:
            bands[low], left = band, left & ~band
    return dict(sorted({0: left, **bands}.items()))


def flagged(p: np.ndarray, rows: Rows, fpr: float, floor: float = 0.5) -> np.ndarray:
    """Whether each text lies above a threshold that was set on the other folds' human texts of its length."""
    above, humans = np.zeros(len(rows), bool), rows.y == HUMAN
    for band in _bands(rows).values():
        for fold in np.unique(rows.fold[band]):
            own, others = band & (rows.fold == fold), p[band & humans & (rows.fold != fold)]
            above[own] = p[own] > max(threshold_at(others if len(others) else p[humans], fpr), floor)
    return above


def thresholds(
    p: np.ndarray, rows: Rows, thorough: bool, old: Head | None = None, by_old: Mapping[float, np.ndarray] | None = None
) -> list[Threshold]:
    """`p` is out of fold. Human texts that are too few for a rate may raise `old` thresholds, but never lower them.

    Nor may texts that helped to set those. For them, `by_old` has by rate what `flagged` gave among all such texts.
    """
    humans = rows.y == HUMAN
    p, rows, found = p[humans], rows[humans], []
    for fpr in RATES:
        bands = [(low, band, 0.5) for low, band in _bands(rows).items()]
        if old and (by_old or len(rows) < humans_needed(fpr)):
            lows = sorted({t.from_words for t in old.thresholds})
            bands = [(low, rows.y == HUMAN, old.threshold(fpr, low, thorough).p_machine) for low in lows]
        for low, band, floor in bands:
            above = flagged(p, rows, fpr) & by_old[fpr][humans] if by_old else flagged(p, rows, fpr, floor)
            by_genre = {genre: above[rows.genre == genre] for genre in sorted(set(rows.genre.tolist()) - {""})}
            rates = {genre: float(own.mean()) for genre, own in by_genre.items() if len(own) >= _FEWEST_IN_A_GENRE}
            threshold = Threshold(
                fpr=fpr,
                thorough=thorough,
                from_words=low,
                p_machine=max(threshold_at(p[band], fpr), floor),
                humans=int(band.sum()),
                fpr_reached=float(above[band].mean()),
                worst_genre=max(rates, key=rates.__getitem__, default=None),
                worst_fpr=max(rates.values(), default=None),
            )
            found.append(threshold)
    return found
