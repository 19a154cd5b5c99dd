"""The linear models behind the probe, the n-grams and TF-IDF, each with its out-of-fold scores."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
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
    """Ridge regression on standardised states. One Gram matrix for each fold serves every fit."""
    x, root = probe.vectors(list(rows.readings)), np.sqrt(rows.weights()).astype(np.float32)
    mean, scale = np.average(x, 0, root**2), np.maximum(x.std(0), 1e-6)
    x -= mean
    x /= scale
    target = (2 * rows.y - 1).astype(np.float32)

    def products(used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        part = x[used] * root[used, None]
        return part.T @ part, part.T @ (target * root)[used]

    def solve(gram: np.ndarray, moments: np.ndarray, c: float) -> np.ndarray:
        penalised = gram.copy()
        penalised[np.diag_indices_from(gram)] += len(rows) / c
        return np.asarray(cho_solve(cho_factor(penalised, overwrite_a=True, check_finite=False), moments))

    gram, moments = products(np.ones(len(rows), bool))
    scores = {c: np.zeros(len(rows)) for c in (0.1, 1.0, 10.0)}
    for _, judged in rows.splits():
        own_gram, own_moments = products(judged)
        for c, own in scores.items():
            own[judged] = x[judged] @ solve(gram - own_gram, moments - own_moments, c)
    best = max(scores, key=lambda c: rows.auroc(scores[c]))
    weights = solve(gram, moments, best) / scale
    return FittedLinear(Linear(weights, -float(weights @ mean)), scores[best], best)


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
