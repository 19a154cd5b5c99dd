"""The rows that models are fitted on: each training text, and prefixes of it."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..pan.measures import roc_auc
from ..reader import FEWEST_WORDS
from ..signals.reading import Reading
from ..text.labelled import HUMAN, MACHINE, LabelledText
from ..text.words import count_words, first_words

_SHORT = (20, 40)


def _tokens(reading: Reading) -> int:
    return len(next(iter(reading.traces.values())))


def _prefixes(text: LabelledText, reading: Reading, seed: int) -> Iterator[tuple[Reading, int]]:
    """A short prefix, whose length a topic shares; and each glance, with its stop."""
    words = random.Random(f"{seed} {text.topic}").randint(*_SHORT)
    if 1.5 * words <= count_words(text.text):
        yield reading.prefix(len(first_words(text.text, words))), 0
    yield from ((glance, _tokens(glance)) for glance in reading.glances() if count_words(glance.text) >= FEWEST_WORDS)


@dataclass(frozen=True)
class Rows:
    readings: np.ndarray
    text: np.ndarray  # the index of the row's text
    is_whole: np.ndarray
    stop: np.ndarray  # 0 unless the row is a glance
    tokens: np.ndarray
    words: np.ndarray
    y: np.ndarray
    source: np.ndarray
    fold: np.ndarray
    emphasis: np.ndarray  # of a machine text's generator; 1 for a human text

    @classmethod
    def of(
        cls,
        texts: Sequence[LabelledText],
        readings: Sequence[Reading],
        folds: np.ndarray,
        emphasis: Sequence[float],
        seed: int,
    ) -> Rows:
        rows = []
        for i, (text, reading) in enumerate(zip(texts, readings, strict=True)):
            rows += [(i, True, reading, 0), *((i, False, *prefix) for prefix in _prefixes(text, reading, seed))]
        owners, is_whole, parts, stops = map(np.array, zip(*rows, strict=True))
        return cls(
            readings=parts,
            text=owners,
            is_whole=is_whole,
            stop=stops,
            tokens=np.array([_tokens(part) for part in parts]),
            words=np.array([count_words(part.text) for part in parts]),
            y=np.array([text.label for text in texts])[owners],
            source=np.array([text.source for text in texts])[owners],
            fold=folds[owners],
            emphasis=np.array(emphasis)[owners],
        )

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: np.ndarray) -> Rows:
        return Rows(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def weights(self) -> np.ndarray:
        """Of mean 1. The classes weigh the same within each source that has both, and overall."""
        source = np.unique(self.source, return_inverse=True)[1]
        totals = np.zeros((source.max() + 1, 2))
        np.add.at(totals, (source, self.y), self.emphasis)
        size = np.where(totals[:, MACHINE] > 0, totals[:, MACHINE], totals[:, HUMAN])
        weight = self.emphasis * size[source] / totals[source, self.y]
        return np.asarray(weight / np.bincount(self.y, weight)[self.y] * len(self) / 2)

    def splits(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Masks of the rows to fit on and the rows to judge."""
        return ((self.fold != fold, self.fold == fold) for fold in np.unique(self.fold))

    def auroc(self, scores: np.ndarray) -> float:
        """By which settings are chosen: over all rows, so that a score must mean the same in every source."""
        return roc_auc(self.y, scores) or 0.5
