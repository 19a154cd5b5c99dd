"""The rows that models are fitted on: excerpts of the training texts, with what is known of each."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ..model.stage import Stage
from ..pan.measures import roc_auc
from ..signals.excerpt import FEWEST_WORDS, Excerpt
from ..system.progress import progress
from ..text.labelled import HUMAN, MACHINE, LabelledText

log = logging.getLogger(__name__)
OTHER = "other"  # stands for the languages that are left out of training
FEWEST_IN_A_LANGUAGE = 30  # of each class
_FEWEST_OF_A_KIND, _SMALL_SOURCE = 20, 200


def has_both(labels: np.ndarray | list[int]) -> bool:
    return bool(np.bincount(np.array(labels, int), minlength=2).min() >= FEWEST_IN_A_LANGUAGE)


@dataclass(frozen=True)
class Rows:
    """Each field has an entry for each row."""

    texts: np.ndarray
    excerpts: np.ndarray
    words: np.ndarray
    y: np.ndarray
    kind: np.ndarray  # "human", or a kind of machine text
    source: np.ndarray
    genre: np.ndarray  # or else the source
    fold: np.ndarray
    language: np.ndarray  # as detected, or OTHER

    @classmethod
    def of(cls, texts: Sequence[LabelledText], excerpt: Callable[[LabelledText], Excerpt]) -> Rows:
        """Less the texts that are too short to get a score. Their kinds and folds are yet to be set."""
        kept, wholes = [], []
        with progress("Finding the prose", len(texts)) as advance:
            for text in texts:
                if (whole := excerpt(text)).words >= FEWEST_WORDS:
                    kept.append(text)
                    wholes.append(whole)
                advance(1)
        if len(kept) < len(texts):
            log.info("Left out %d texts of fewer than %d words", len(texts) - len(kept), FEWEST_WORDS)
        y, genre = np.array([text.label for text in kept], int), np.array([text.genre or text.source for text in kept])
        kind, language = np.where(y, "machine", "human"), np.array([whole.language or "en" for whole in wholes])
        source = np.array([text.source for text in kept])
        return cls(np.fromiter(kept, object), y, y, y, kind, source, genre, y, language).with_excerpts(wholes)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: np.ndarray) -> Rows:
        return Rows(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def with_excerpts(self, excerpts: Sequence[Excerpt]) -> Rows:
        return replace(self, excerpts=np.fromiter(excerpts, object), words=np.array([own.words for own in excerpts]))

    def by_window(self) -> Rows:
        windows = [excerpt.part([window]) for excerpt in self.excerpts for window in excerpt.windows]
        return self[np.arange(len(self)).repeat([len(own.windows) for own in self.excerpts])].with_excerpts(windows)

    def by_stage(self, stages: Sequence[Stage]) -> tuple[Rows, np.ndarray]:
        """The distinct excerpts that the stages take of these whole texts; and their numbers, as [texts, stages]."""
        found: dict[tuple[int, int, int], tuple[int, Excerpt]] = {}
        table = np.zeros((len(self), len(stages)), int)
        for text, stage in np.ndindex(table.shape):
            part = stages[stage].excerpt(self.excerpts[text])
            key = text, len(part.windows), len(part.full_windows)
            table[text, stage] = found.setdefault(key, (len(found), part))[0]
        return self[np.array([key[0] for key in found], int)].with_excerpts([own for _, own in found.values()]), table

    def classes(self, in_every_fit: bool = False) -> tuple[list[str], np.ndarray]:
        """The kinds of machine text, and each row's class: 0 for human, or else its kind's number from 1.

        A rare kind counts as plain machine text. With `in_every_fit`, so does one that is rare outside some fold.
        """
        own = {kind: self.fold[self.kind == kind] for kind in np.unique(self.kind)}
        common = [kind for kind, f in own.items() if len(f) - in_every_fit * np.bincount(f).max() >= _FEWEST_OF_A_KIND]
        kind = np.where(np.isin(self.kind, common), self.kind, "machine")
        kinds = sorted(set(kind[self.y == MACHINE].tolist()))
        return kinds, np.where(self.y == HUMAN, 0, np.searchsorted(kinds, kind) + 1)

    def weights(self) -> np.ndarray:
        """Of mean 1. A language's classes weigh the same, a genre's nearly so, and a large source's rows less."""
        source, genre = (np.unique(own, return_inverse=True)[1] for own in (self.source, self.genre))
        weight = np.bincount(2 * source + self.y).clip(_SMALL_SOURCE)[2 * source + self.y] ** -0.25
        totals = np.zeros((genre.max() + 1, 2))
        np.add.at(totals, (genre, self.y), weight)
        weight *= (np.where(totals.min(1) > 0, totals.mean(1), totals.max(1))[genre] / totals[genre, self.y]) ** 0.75
        language = np.unique(self.language, return_inverse=True)[1]
        cell = 2 * language + self.y
        return np.asarray(weight / np.bincount(cell, weight)[cell] * np.bincount(language)[language] / 2)

    def languages(self) -> dict[str, np.ndarray]:
        """Row masks for the languages that have enough texts of each class."""
        masks = {code: self.language == code for code in np.unique(self.language).tolist()}
        return {code: own for code, own in masks.items() if has_both(self.y[own])}

    def splits(self) -> Iterator[tuple[int, np.ndarray]]:
        """Each fold, and a mask of the rows that a fit for it may use: the others, or all if those lack a class."""
        for fold in np.unique(self.fold).tolist():
            yield fold, (self.fold != fold) | (len(set(self.y[self.fold != fold])) < len(set(self.y)))

    def auroc(self, scores: np.ndarray) -> float:
        """By which settings are chosen: over all rows, so that a score must mean the same in every source."""
        return roc_auc(self.y, scores) or 0.5
