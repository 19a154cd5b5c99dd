"""The linear models behind the probe, the n-grams and TF-IDF, each with its out-of-fold scores."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from ..baselines import tfidf
from ..signals import ngrams, probe
from ..signals.linear import Linear
from .rows import Rows


@dataclass(frozen=True)
class FittedLinear:
    model: Linear
    scores: np.ndarray  # out of fold
    c: float  # the inverse strength of the penalty


def _select(x: Any, rows: Rows, make: Callable[[float], Any], grid: Iterable[float]) -> FittedLinear:
    weight = rows.weights()

    def fit(used: np.ndarray, c: float) -> Linear:
        found = make(c).fit(x[used], rows.y[used], sample_weight=weight[used])
        return Linear(found.coef_[0].astype(np.float32), float(found.intercept_[0]))

    scores = {c: np.zeros(len(rows)) for c in grid}
    for c, own in scores.items():
        for used, judged in rows.splits():
            own[judged] = fit(used, c)(x[judged])
    best = max(scores, key=lambda c: rows.auroc(scores[c]))
    return FittedLinear(fit(np.ones(len(rows), bool), best), scores[best], best)


def fit_probe(rows: Rows, seed: int) -> FittedLinear:
    x = probe.vectors(list(rows.readings))
    mean, scale = x.mean(0), np.maximum(x.std(0), 1e-6)
    x -= mean
    x /= scale
    fitted = _select(x, rows, lambda c: LogisticRegression(C=c, max_iter=500, tol=1e-3), (0.001, 0.004))
    weights = fitted.model.weights / scale
    return replace(fitted, model=Linear(weights, fitted.model.bias - float(weights @ mean)))


def fit_ngrams(rows: Rows, seed: int) -> FittedLinear:
    def make(c: float) -> LogisticRegression:
        return LogisticRegression(C=c, solver="liblinear", dual=True, max_iter=1000, tol=0.01, random_state=seed)

    return _select(ngrams.vectors(list(rows.readings)), rows, make, (1.0, 4.0))


def fit_tfidf(rows: Rows, seed: int) -> tuple[tfidf.Tfidf, np.ndarray] | None:
    """With its out-of-fold scores; None for texts without a word in them."""
    texts = np.array([reading.text for reading in rows.readings], object)
    counter = TfidfVectorizer(ngram_range=tfidf.NGRAMS, max_features=tfidf.FEATURES)
    try:
        counter.fit(texts[rows.is_whole])
    except ValueError:
        return None
    fitted = _select(counter.transform(texts), rows, lambda c: LinearSVC(C=c, random_state=seed), (0.03, 0.2, 1.0))
    terms, model = counter.get_feature_names_out().tolist(), fitted.model
    return tfidf.Tfidf(terms, counter.idf_.tolist(), model.weights.tolist(), model.bias), fitted.scores
