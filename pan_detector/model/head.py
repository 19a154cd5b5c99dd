"""One method: its stages, and the way from features to a probability."""

from collections import defaultdict

import numpy as np
from pydantic import Field

from ..signals.signal import Features
from ..system.settings import Settings
from .calibration import Calibration, Threshold, softened
from .features import signal_of
from .histograms import Histograms
from .stage import Stage


class Fusion(Settings):
    """A softmax over human text and the `kinds` of machine text. Its raw score is the log-odds of any of those.

    The weights are [terms + 1, kinds], with the biases last. The terms are the features, and then the `hinges` of
    older models: a feature's number, a knot, and the side (1 or -1) beyond which the feature counts again. Their
    weights also gain from -1 to 1 times the `length_weights`, as a text's log length goes between the `extremes`.
    """

    features: list[str]
    centres: list[float]  # of the terms
    kinds: list[str]
    weights: list[list[float]]
    hinges: list[tuple[int, float, int]] = Field(default_factory=list)
    length_weights: list[list[float]] = Field(default_factory=lambda: [[0.0]])
    extremes: tuple[int, int] = (1, 2)

    def _weights(self, words: np.ndarray | int) -> np.ndarray:
        length = np.interp(np.log(np.maximum(words, 1)), np.log(self.extremes), [-1, 1])
        return np.asarray(self.weights + np.multiply.outer(length, self.length_weights))

    def row(self, features: Features) -> np.ndarray:
        return np.array([features[name] for name in self.features])

    def terms(self, x: np.ndarray) -> np.ndarray:
        """Centred, and followed by a 1."""
        beyond = (np.maximum(side * (x[..., i, None] - knot), 0) for i, knot, side in self.hinges)
        return np.concatenate([np.concatenate([x, *beyond], -1) - self.centres, np.ones_like(x[..., :1])], -1)

    def __call__(self, x: np.ndarray, words: np.ndarray | int) -> np.ndarray:
        return np.asarray(np.logaddexp.reduce((self.terms(x)[..., None] * self._weights(words)).sum(-2), -1))

    def attributions(self, x: np.ndarray, words: int) -> np.ndarray:
        """By feature: integrated gradients from the centres, so that they add up to the change in the raw score."""
        moved, weights = self.terms(x)[:-1], self._weights(words)
        logits = (np.arange(64)[:, None] + 0.5) / 64 * (moved @ weights[:-1]) + weights[-1]
        shares = np.exp(logits - np.logaddexp.reduce(logits, 1, keepdims=True)).mean(0)
        return np.bincount([*range(len(x)), *(i for i, _, _ in self.hinges)], moved * (weights[:-1] @ shares))


class Local(Settings):
    calibration: Calibration
    thresholds: list[Threshold]


class Head(Local):
    """A language that is not in `by_language` gets the head's own calibration and thresholds."""

    stages: list[Stage]
    fusion: Fusion
    histograms: Histograms | None = None
    has_scout: bool = False
    by_language: dict[str, Local] = Field(default_factory=dict)

    def in_language(self, code: str | None) -> "Head":
        return self.model_copy(update=dict(self.by_language[code])) if code in self.by_language else self

    @property
    def signals(self) -> list[str]:
        return sorted(set(map(signal_of, self.fusion.features)))

    def log_odds(self, features: Features, words: int) -> float:
        return float(self.calibration(self.fusion(self.fusion.row(features), words), words))

    def contributions(self, features: Features, words: int) -> dict[str, float]:
        """Each signal's share of the log-odds, the strongest first."""
        z, slope = np.array(self.log_odds(features, words)), self.calibration.line(words)[0]
        shares = self.fusion.attributions(self.fusion.row(features), words) * slope * (softened(z) / z if z else 1)
        totals: dict[str, float] = defaultdict(float)
        for name, share in zip(self.fusion.features, shares.tolist(), strict=True):
            totals[signal_of(name)] += share
        return dict(sorted(totals.items(), key=lambda entry: -abs(entry[1])))

    def threshold(self, fpr: float, words: int, thorough: bool) -> Threshold:
        """A head that never stops early may have only the `thorough` ones."""
        kind = fpr, thorough or all(t.thorough for t in self.thresholds)
        fitting = [t for t in self.thresholds if (t.fpr, t.thorough) == kind and t.from_words <= words]
        return max(fitting, key=lambda t: t.from_words)
