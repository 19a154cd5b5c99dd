"""PAN's TF-IDF baseline: a linear SVM on the 1,000 commonest word 1- to 4-grams."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..files.writing import write_json

FEATURES, NGRAMS = 1000, (1, 4)


@dataclass(frozen=True)
class Tfidf:
    terms: list[str]
    idf: list[float]
    weights: list[float]
    bias: float

    def vectors(self, texts: Sequence[str]) -> Any:
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer(ngram_range=NGRAMS, vocabulary=self.terms)
        vectorizer.idf_ = np.array(self.idf)
        return vectorizer.transform(texts)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        return np.asarray(self.vectors(texts) @ np.array(self.weights) + self.bias)

    def save(self, path: Path) -> None:
        write_json(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Tfidf:
        return cls(**json.loads(path.read_bytes()))
