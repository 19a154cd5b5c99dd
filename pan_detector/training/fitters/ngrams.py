"""Logistic regression on hashed n-grams."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from ...signals.ngrams import Ngrams, vectors
from ..rows import Rows
from . import Fitted, Setup, cross_fit

_C = 2.0


def fit(rows: Rows, setup: Setup) -> Fitted:
    x = vectors([excerpt.text for excerpt in rows.excerpts])

    def train(used: np.ndarray) -> Ngrams:
        model = LogisticRegression(C=_C, solver="liblinear", dual=True, tol=0.01, random_state=setup.seed)
        model.fit(x[used], rows.y[used], sample_weight=rows[used].weights())
        return Ngrams(model.coef_[0].astype(np.float32), model.intercept_)

    return cross_fit(rows, train)
