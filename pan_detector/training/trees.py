"""XGBoost, with its settings chosen on left-out folds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost

from .rows import Rows

_GRID = [{"max_depth": 2, "min_child_weight": 5}, {"max_depth": 4, "min_child_weight": 20}]
_ROUNDS = (50, 100, 200)
_FIXED = {"objective": "binary:logistic", "eta": 0.08, "subsample": 0.7, "colsample_bynode": 0.3, "max_bin": 128}


@dataclass(frozen=True)
class Trees:
    features: list[str]
    booster: xgboost.Booster
    margins: np.ndarray  # out of fold
    settings: dict[str, Any]


def fit_trees(
    columns: Mapping[str, np.ndarray], features: Sequence[str], rising: Collection[str], rows: Rows, seed: int
) -> Trees:
    """The margin can only rise with the features in `rising`."""
    x, weight = np.column_stack([columns[name] for name in features]), rows.weights()
    fixed = {**_FIXED, "seed": seed, "monotone_constraints": tuple(int(name in rising) for name in features)}

    def train(used: np.ndarray, settings: dict[str, Any], rounds: int) -> xgboost.Booster:
        least = min(settings["min_child_weight"], len(rows) / 100)  # or a small corpus would grow no tree
        data = xgboost.DMatrix(x[used], rows.y[used], weight=weight[used])
        return xgboost.train({**fixed, **settings, "min_child_weight": least}, data, rounds)

    margins = np.zeros((len(_GRID), len(_ROUNDS), len(rows)))
    for g, settings in enumerate(_GRID):
        for fit, judged in rows.splits():
            booster = train(fit, settings, _ROUNDS[-1])
            for r, rounds in enumerate(_ROUNDS):
                margins[g, r, judged] = booster.inplace_predict(
                    x[judged], iteration_range=(0, rounds), predict_type="margin"
                )
    g, r = max(np.ndindex(margins.shape[:2]), key=lambda cell: rows.auroc(margins[cell]))
    booster = train(np.ones(len(rows), bool), _GRID[g], _ROUNDS[r])
    return Trees(list(features), booster, margins[g, r], {**_GRID[g], "rounds": _ROUNDS[r]})
