"""How well probabilities tell a set of rows apart."""

from collections.abc import Mapping

import numpy as np

from ..model.finding import VERDICT_FPR
from ..pan.combine import rule
from ..pan.measures import pan_mean, roc_auc
from ..text.labelled import HUMAN, MACHINE
from .rows import OTHER, Rows
from .thresholds import humans_needed

_PAIRS_PER_TEXT = 10
_KNOWN = {"auroc": 0.75, "balanced_accuracy": 0.7}

Figures = dict[str, float | None]


def pair_mean(p: np.ndarray, rows: Rows) -> float:
    """The PAN mean over seeded pairs of a machine row and a human row, of one genre where it has both."""
    rng, humans = np.random.default_rng(0), rows.y == HUMAN
    machines = np.flatnonzero(rows.y == MACHINE).repeat(_PAIRS_PER_TEXT)
    partners = rng.choice(np.flatnonzero(humans), len(machines))
    for genre in np.unique(rows.genre[humans]):
        own = rows.genre[machines] == genre
        partners[own] = rng.choice(np.flatnonzero(humans & (rows.genre == genre)), own.sum())
    answers = np.array(list(map(rule("difference"), p[machines].tolist(), p[partners].tolist())))
    return pan_mean(np.repeat([1, 0], len(answers)), np.concatenate([answers, 1 - answers]), True)


def figures(p: np.ndarray, rows: Rows) -> Figures:
    humans, machines = (p[rows.y == label] for label in (HUMAN, MACHINE))
    fpr, tpr = (float((own > 0.5).mean()) if len(own) else None for own in (humans, machines))
    return {
        "rows": len(rows),
        "humans": len(humans),
        "auroc": roc_auc(rows.y, p),
        "balanced_accuracy": None if fpr is None or tpr is None else (1 - fpr + tpr) / 2,
        "fpr": fpr,
        "tpr": tpr,
        "pair_mean": None if fpr is None or tpr is None else pair_mean(p, rows),
        "single_mean": None if fpr is None or tpr is None else pan_mean(rows.y, p, False),
    }


def by_language(p: np.ndarray, rows: Rows) -> dict[str, Figures]:
    return {code: figures(p[own], rows[own]) for code, own in rows.languages().items()}


def known_languages(found: Mapping[str, Figures]) -> list[str]:
    """Those in which left-out single texts are told apart well, and the threshold holds from source to source."""
    return [
        code
        for code, own in found.items()
        if code != OTHER
        and all((own[key] or 0) >= least for key, least in _KNOWN.items())
        and ((own["humans"] or 0) < humans_needed(VERDICT_FPR) or (own.get("verdict_fpr") or 0) <= 3 * VERDICT_FPR)
    ]
