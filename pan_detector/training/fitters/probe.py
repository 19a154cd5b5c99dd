"""The probe: a softmax over kinds of text, on the pooled states of a window."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

from ...signals.probe import Probe
from ...text.labelled import HUMAN
from ..logistic import fit_bounded
from ..rows import Rows
from . import Fitter, Setup

PENALTY = 0.01  # on standardised states
_HARD = 10  # the weight that a human text gains by fooling a first fit completely
_ANCHORS = 1000
_ANCHOR_WEIGHT, _ADAPTING_PENALTY = 0.1, 0.1


def by_window(rows: Rows) -> Rows:
    """A row for each window."""
    windows = [excerpt.part([window]) for excerpt in rows.excerpts for window in excerpt.windows]
    return rows[np.arange(len(rows)).repeat([len(e.windows) for e in rows.excerpts])].with_excerpts(windows)


def softmax(x: np.ndarray, classes: np.ndarray, weight: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """Weights and biases for raw `x`. It is fitted on whitened components, where a few dozen steps are enough."""
    mean, scale = np.average(x, 0, weight).astype(np.float32), np.maximum(x.std(0), 1e-6)
    x = (x - mean) / scale
    variances, axes = np.linalg.eigh((x.T @ x / len(x)).astype(float))
    axes /= (spread := np.sqrt(variances.clip(0) + 10 * penalty))
    x = np.column_stack([x @ axes.astype(np.float32), np.ones(len(x), np.float32)])
    found = fit_bounded(x, classes, weight, np.append(penalty / spread**2, 1e-6), tolerance=1e-5)
    weights = axes @ found[:-1] / scale[:, None]
    return weights, found[-1] - mean @ weights


class ProbeFitter(Fitter):
    def __init__(self, rows: Rows, setup: Setup) -> None:
        super().__init__(rows := by_window(rows), setup)
        self.x = Probe.vectors(list(rows.excerpts))
        self.penalty = max(PENALTY, 10 / len(rows))
        self.summary = {"penalties": {"probe": self.penalty}}

    def fit(self, folds: np.ndarray) -> Probe:
        used, (kinds, classes) = self.used(folds), self.rows.classes()
        present, own = np.unique(classes[used], return_inverse=True)
        x, y, weight = self.x[used], self.rows.y[used], self.rows[used].weights()
        weights, bias = softmax(x, own, weight, self.penalty)
        weight *= np.where(y == HUMAN, 1 + _HARD * expit(np.logaddexp.reduce(x @ weights.astype(x.dtype) + bias, 1)), 1)
        weights, bias = softmax(x, own, weight / np.bincount(y, weight)[y], self.penalty)
        # A kind that these folds lack takes the mean of the others' logits.
        mix = np.where(np.isin(numbers := np.arange(1, len(kinds) + 1), present), present[1:, None] == numbers, 1)
        return Probe(kinds, (weights @ (mix := mix / mix.sum(0))).astype(np.float32), bias @ mix)

    def anchors(self) -> np.ndarray:
        """The mean states alone, without the contrast."""
        chosen = np.random.default_rng(self.setup.seed).permutation(len(self.x))[:_ANCHORS]
        return self.x[chosen, : self.x.shape[1] // 2].astype(np.float16)

    @staticmethod
    def adapt(signal: Probe, anchors: np.ndarray, rows: Rows) -> Callable[[np.ndarray], Probe]:
        """One further direction in the mean states, added to every kind's logit. Moving the anchors is penalised."""
        rows, anchors = by_window(rows), anchors.astype(np.float32)
        mean, scale = anchors.mean(0), np.maximum(anchors.std(0), 1e-6)
        old = np.column_stack([(anchors - mean) / scale, np.ones(len(anchors))])
        variances, axes = np.linalg.eigh(old.T @ old / len(old))
        axes /= np.sqrt(_ANCHOR_WEIGHT * variances.clip(0) + _ADAPTING_PENALTY)
        vectors = Probe.vectors(list(rows.excerpts))
        x = np.column_stack([(vectors[:, : len(mean)] - mean) / scale, np.ones(len(rows))]) @ axes
        before = np.logaddexp.reduce(signal(vectors), 1)

        def fit(folds: np.ndarray) -> Probe:
            used = np.isin(rows.fold, folds)
            weight, penalty = rows[used].weights(), np.ones(len(axes))
            change = axes @ fit_bounded(x[used], rows.y[used], weight, penalty, tolerance=1e-8, offset=before[used])
            weights = change[:-1] / scale[:, None]
            added = np.pad(weights, [(0, len(signal.weights) - len(weights)), (0, 0)]).astype(np.float32)
            return Probe(signal.names, signal.weights + added, signal.bias + change[-1] - mean @ weights)

        return fit
