"""PAN's TF-IDF baseline: its terms, and a linear SVM."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from ...errors import PanDetectorError
from ...signals.tfidf import FEATURES, NGRAMS, Tfidf
from ..rows import Rows
from . import Fitted, Setup, cross_fit

_C = 0.2
_MOST_TEXTS, _TEXTS_FOR_TERMS = 20_000, 4000


def fit(rows: Rows, setup: Setup) -> Fitted:
    rows = rows[np.arange(len(rows)) < _MOST_TEXTS]

    def train(used: np.ndarray) -> Tfidf:
        texts = [excerpt.text for excerpt in rows.excerpts[used]]
        counter = TfidfVectorizer(ngram_range=NGRAMS, max_features=FEATURES)
        try:
            counter.fit(texts[:_TEXTS_FOR_TERMS])
        except ValueError:
            raise PanDetectorError("the texts hold no words for TF-IDF; train with --without tfidf") from None
        model = LinearSVC(C=_C, random_state=setup.seed)
        model.fit(counter.transform(texts), rows.y[used], rows[used].weights())
        terms = counter.get_feature_names_out().tolist()
        return Tfidf(terms, counter.idf_.tolist(), model.coef_[0].tolist(), float(model.intercept_[0]))

    return cross_fit(rows, train)
