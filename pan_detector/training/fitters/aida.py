"""aida's XGBoost."""

import numpy as np
import xgboost

from ...signals.aida import Aida, inputs
from ..rows import Rows
from . import Fitted, Setup, cross_fit

_TREES = {"max_depth": 4, "eta": 0.08, "subsample": 0.7, "colsample_bynode": 0.3, "max_bin": 128, "nthread": 1}
_ROUNDS = 150


def fit(rows: Rows, setup: Setup) -> Fitted:
    rows = rows[np.array([bool(excerpt.full_windows) for excerpt in rows.excerpts])]
    x = np.array([inputs(excerpt) for excerpt in rows.excerpts])
    least = min(20, len(rows) / 100)  # or a small corpus would grow no tree
    options = {**_TREES, "objective": "binary:logistic", "seed": setup.seed, "min_child_weight": least}

    def train(used: np.ndarray) -> Aida:
        data = xgboost.DMatrix(x[used], rows.y[used], weight=rows[used].weights())
        return Aida(xgboost.train(options, data, _ROUNDS))

    return cross_fit(rows, train)
