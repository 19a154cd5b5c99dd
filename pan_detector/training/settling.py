"""Choosing how sure a stage must be for reading to stop."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from ..model.stage import Stage
from ..pan.combine import rule
from ..pan.measures import pan_mean
from ..text.labelled import HUMAN, MACHINE
from .rows import Rows

_LEVELS = np.arange(0.5, 6.1, 0.25)  # of the first stage
_LEAST_SHARE = 0.1  # of that level, for a later stage
_FEWEST_TEXTS = 100  # of each class
_PAIRS_PER_TEXT = 10


def deciding_stages(p: np.ndarray, stages: Sequence[Stage]) -> np.ndarray:
    """`p` is [texts, stages]. For each text, the first stage that is sure, or else the last."""
    is_sure = np.abs(logit(p)) >= [stage.settled_at or np.inf for stage in stages]
    is_sure[:, -1] = True
    return np.asarray(is_sure.argmax(1))


def settled(p: np.ndarray, stages: Sequence[Stage]) -> np.ndarray:
    return np.asarray(p[np.arange(len(p)), deciding_stages(p, stages)])


def pair_mean(p: np.ndarray, rows: Rows) -> float:
    """The PAN mean over seeded pairs of a machine row and a human row, of one group where it has both."""
    rng, humans = np.random.default_rng(0), rows.y == HUMAN
    machines = np.flatnonzero(rows.y == MACHINE).repeat(_PAIRS_PER_TEXT)
    partners = rng.choice(np.flatnonzero(humans), len(machines))
    for group in np.unique(rows.group[humans]):
        own = rows.group[machines] == group
        partners[own] = rng.choice(np.flatnonzero(humans & (rows.group == group)), own.sum())
    answers = np.array(list(map(rule("difference"), p[machines].tolist(), p[partners].tolist())))
    return pan_mean(np.repeat([1, 0], len(answers)), np.concatenate([answers, 1 - answers]), True)


def long_texts(table: np.ndarray) -> np.ndarray:
    """Those of which the first stage does not read all."""
    return np.asarray(table[:, 0] != table[:, -1])


def settling_stages(stages: Sequence[Stage], p: np.ndarray, texts: Rows, most_lost: float) -> list[Stage]:
    """With the lowest levels at which stopping costs little of the PAN mean, averaged over pairs and single texts.

    A stage's level is in proportion to the variance that the rest of the reading adds to its log-odds.
    """
    chosen = [stages[-1]]
    if len(stages) == 1 or np.bincount(texts.y, minlength=2).min() < _FEWEST_TEXTS:
        return chosen

    def means(own: Sequence[Stage]) -> np.ndarray:
        return np.array([pair_mean(settled(p, own), texts), pan_mean(texts.y, settled(p, own), False)])

    moves = logit(p[:, :-1]) - logit(p[:, -1:])
    variances = (moves**2).sum(0) / np.maximum(np.count_nonzero(moves, 0), 1)
    shares, full = np.maximum(variances / max(variances[0], 1e-9), _LEAST_SHARE), means(chosen)
    for level in _LEVELS[::-1]:
        levels = [*np.round(level * shares, 2).tolist(), None]
        tried = [stage.model_copy(update={"settled_at": own}) for stage, own in zip(stages, levels, strict=True)]
        if (full - means(tried)).mean() > most_lost:
            break
        chosen = tried
    return chosen
