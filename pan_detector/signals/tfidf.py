"""PAN's TF-IDF baseline: a linear SVM on the 1,000 commonest word 1- to 4-grams."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from ..files.writing import write_json
from .excerpt import Excerpt
from .signal import Context, Features, Signal

FEATURES, NGRAMS = 1000, (1, 4)


@dataclass(frozen=True)
class Tfidf(Signal):
    directions = (("", 1),)

    terms: list[str]
    idf: list[float]
    weights: list[float]
    bias: float

    def measure(self, excerpts: Sequence[Excerpt]) -> list[Features]:
        vectorizer = TfidfVectorizer(ngram_range=NGRAMS, vocabulary=self.terms)
        vectorizer.idf_ = np.array(self.idf)
        scores = vectorizer.transform([excerpt.text for excerpt in excerpts]) @ np.array(self.weights) + self.bias
        return [{"score": score} for score in scores]

    def save(self, folder: Path) -> None:
        write_json(folder / "tfidf.json", asdict(self))

    @classmethod
    def load(cls, context: Context) -> Self:
        return cls(**json.loads(context.folder.read("tfidf.json")))
