"""Where a system goes wrong: on which cases, and at which lengths."""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import PanDetectorError
from ..files.problems import Problems
from ..files.source import member
from ..text.words import count_words
from .cases import Dataset
from .layout import Id, Keys
from .truth import NON_ANSWER, Truth

log = logging.getLogger(__name__)
_LENGTHS = (0, 50, 100, 200, 400, 800)
_QUOTED = 5000  # characters of a text; even with escapes, that fits into a spreadsheet's cell


@dataclass(frozen=True)
class Texts:
    """What is kept of a dataset: each case's word count, which for a pair is its shorter text's, and some texts."""

    words: dict[Id, int]
    quoted: dict[Id, tuple[str, ...]]

    @classmethod
    def read(cls, dataset: Dataset, truth: Truth, wanted: Collection[Id]) -> Texts:
        truth.check_year(dataset)
        words, quoted = {}, {}
        for case in dataset:
            if case.texts and case.id is not None and (key := truth.own_id(case.id)) is not None:
                words[key] = min(map(count_words, case.texts))
                if key in wanted:
                    quoted[key] = tuple(text[:_QUOTED] for text in case.texts)
        if not words:
            raise PanDetectorError(f"{dataset.source.name}: none of its ids is in the truth")
        if missing := len(truth.classes) - len(words):
            log.warning("%s: %d of %d cases have no text here", dataset.source.name, missing, len(truth.classes))
        return cls(words, quoted)

    @classmethod
    def with_truth(cls, path: Path, truth: Truth, keys: Keys, wanted: Collection[Id]) -> Texts | None:
        """Those in the truth's own file, or in the folder that was named for it. They never stop an evaluation."""
        try:
            if truth.dataset:
                return cls.read(truth.dataset, truth, wanted)
            if file := member(path, "dataset"):
                return cls.read(Dataset(file, Problems(), keys), truth, wanted)
        except PanDetectorError as error:
            log.warning("%s; going on without the texts", error)
        return None

    def by_length(self, truth: Truth) -> dict[str, np.ndarray]:
        """The positions of the truth's cases in each range of word counts."""
        words = np.array([self.words.get(key, -1) for key in truth.classes])
        groups = {}
        for low, high in zip(_LENGTHS, (*_LENGTHS[1:], None), strict=True):
            if len(rows := np.flatnonzero((words >= low) & (words < (high or np.inf)))):
                groups[f"{low} to {high - 1}" if high else f"{low} or more"] = rows
        return groups


def wrong_answers(truth: Truth, p: np.ndarray) -> dict[Id, float]:
    """The most confident first. A non-answer is no mistake."""
    ids, error = list(truth.classes), np.where(truth.y(), NON_ANSWER - p, p - NON_ANSWER)
    return {ids[i]: float(p[i]) for i in np.argsort(-error, kind="stable") if error[i] > 0}
