"""XGBoost, with its depth chosen on left-out folds."""

from dataclasses import replace
from functools import partial

import numpy as np
import xgboost

from ...signals.aida import Aida, inputs
from ..rows import Rows
from . import Fitted, Setup, cross_fit

_GRID = [{"max_depth": 2, "min_child_weight": 5}, {"max_depth": 4, "min_child_weight": 20}]
_FIXED = {"objective": "binary:logistic", "eta": 0.08, "subsample": 0.7, "colsample_bynode": 0.3, "max_bin": 128}
_ROUNDS = 150


def fit(rows: Rows, setup: Setup) -> Fitted:
    rows = rows[np.array([bool(excerpt.full_windows) for excerpt in rows.excerpts])]
    x = np.array([inputs(excerpt) for excerpt in rows.excerpts])

    def train(settings: dict[str, int], used: np.ndarray) -> Aida:
        least = min(settings["min_child_weight"], len(rows) / 100)  # or a small corpus would grow no tree
        options = {**_FIXED, **settings, "seed": setup.seed, "min_child_weight": least, "nthread": 1}
        return Aida(
            xgboost.train(options, xgboost.DMatrix(x[used], rows.y[used], weight=rows[used].weights()), _ROUNDS)
        )

    def auroc(settings: dict[str, int]) -> float:
        margins = np.zeros(len(rows))
        for fold, used in rows.splits():
            margins[rows.fold == fold] = train(settings, used).trees.inplace_predict(x[rows.fold == fold])
        return rows.auroc(margins)

    best = max(_GRID, key=auroc)
    return replace(cross_fit(rows, partial(train, best)), summary={"xgboost": {"aida": best | {"rounds": _ROUNDS}}})
