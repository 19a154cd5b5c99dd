"""Choosing how sure a stage must be for reading to stop."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from ..model.finding import CLEARLY_HUMAN, VERDICT_FPR
from ..model.stage import Stage, read_in_stages
from ..pan.analysis import threshold_at
from ..pan.measures import pan_mean
from ..text.labelled import HUMAN, MACHINE
from .figures import pair_mean
from .rows import Rows

_MARGINS = np.arange(0, 4.1, 0.25)  # of the first stage
_FEWEST_TEXTS = 100  # of each class


def deciding_stages(p: np.ndarray, texts: Rows, stages: Sequence[Stage]) -> np.ndarray:
    """`p` is [texts, stages]."""
    leanings = np.array([own.leaning for own in texts.excerpts])
    return read_in_stages(stages, leanings, lambda number, texts: logit(p[texts, number]))


def served(p: np.ndarray, texts: Rows, stages: Sequence[Stage]) -> np.ndarray:
    return np.asarray(p[np.arange(len(p)), deciding_stages(p, texts, stages)])


def with_exits(stages: Sequence[Stage], p: np.ndarray, texts: Rows, most_lost: float) -> list[Stage]:
    """Reading stops once a verdict is reached by a margin: the least that costs at most `most_lost` of the accuracy.

    A stage's margin is in proportion to the variance that the rest of the reading adds to its log-odds.
    """
    chosen = [stages[-1]]
    if len(stages) == 1 or np.bincount(texts.y, minlength=2).min() < _FEWEST_TEXTS:
        return chosen

    def threshold(own: np.ndarray) -> float:
        return max(threshold_at(own[texts.y == HUMAN], VERDICT_FPR), 0.5)

    def accuracy(own: np.ndarray) -> float:
        found = (own[texts.y == MACHINE] > threshold(own)).mean()
        return float(pair_mean(own, texts) + pan_mean(texts.y, own, False) + found) / 3

    moves = logit(p[:, :-1]) - logit(p[:, -1:])
    variances = (moves**2).sum(0) / np.maximum(np.count_nonzero(moves, 0), 1)
    low, high, full = logit(CLEARLY_HUMAN), logit(threshold(p[:, -1])), accuracy(p[:, -1])
    for margin in _MARGINS[::-1]:
        bounds = [
            (round(low - own, 2), round(high + own, 2)) for own in (margin * variances / variances.max()).tolist()
        ]
        tried = [stage.model_copy(update={"exit_bounds": own}) for stage, own in zip(stages, bounds, strict=False)]
        if full - accuracy(served(p, texts, [*tried, stages[-1]])) <= most_lost:
            chosen = [*tried, stages[-1]]
    return chosen
