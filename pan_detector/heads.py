"""From features to a probability."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import xgboost

from .manifest import Head
from .pan.combine import logit
from .signals import signal_of
from .signals.reading import Features


@dataclass(frozen=True)
class Classifier:
    head: Head
    trees: xgboost.Booster | None

    @property
    def signals(self) -> list[str]:
        return sorted({signal_of(name) for name in (*self.head.tree_features, *self.head.weights)})

    def _row(self, features: Features) -> np.ndarray:
        return np.array([[features[name] for name in self.head.tree_features]])

    def _linear_terms(self, features: Features) -> dict[str, float]:
        head = self.head
        return {name: weight * (features[name] - head.centres[name]) for name, weight in head.weights.items()}

    def p_machine(self, features: Features, words: int) -> float:
        raw = sum(self._linear_terms(features).values())
        if self.trees is not None:
            margin = self.trees.inplace_predict(self._row(features), predict_type="margin")
            raw += self.head.tree_weight * float(margin[0])
        return float(self.head.calibration.p_machine(np.array(raw), np.array(words)))

    def is_settled(self, features: Features, words: int) -> bool:
        level = self.head.settled_at
        return level is not None and abs(logit(self.p_machine(features, words))) >= level

    def pushes(self, features: Features) -> dict[str, float]:
        """Each feature's push on the raw score: its linear term and XGBoost's own contribution."""
        pushes = defaultdict(float, self._linear_terms(features))
        if self.trees is not None:
            shares = self.trees.predict(xgboost.DMatrix(self._row(features)), pred_contribs=True)[0, :-1]
            for name, share in zip(self.head.tree_features, shares, strict=True):
                pushes[name] += self.head.tree_weight * float(share)
        return pushes

    def contributions(self, features: Features, words: int) -> dict[str, float]:
        """Each signal's push in log-odds, the strongest first."""
        slope = float(self.head.calibration.line(np.array(words))[0])
        totals: dict[str, float] = defaultdict(float)
        for name, push in self.pushes(features).items():
            totals[signal_of(name)] += slope * push
        return dict(sorted(totals.items(), key=lambda entry: -abs(entry[1])))
