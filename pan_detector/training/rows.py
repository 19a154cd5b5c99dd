"""The rows that models are fitted on: excerpts of the training texts, with what is known of each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from ..model.stage import Stage
from ..networks.reader import Reader
from ..pan.measures import roc_auc
from ..text.labelled import HUMAN, MACHINE


@dataclass(frozen=True)
class Rows:
    """Each field has an entry for each row."""

    excerpts: np.ndarray
    crops: np.ndarray
    words: np.ndarray
    y: np.ndarray
    kind: np.ndarray  # "human", or a kind of machine text
    source: np.ndarray
    group: np.ndarray  # the source; or the genre, where that has a source of one class
    fold: np.ndarray
    emphasis: np.ndarray  # a factor on its weight, such as its generator's

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: np.ndarray) -> Rows:
        return Rows(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def with_excerpts(self, excerpts: Sequence[object]) -> Rows:
        own = np.fromiter(excerpts, object)
        return replace(self, excerpts=own, words=np.array([excerpt.words for excerpt in own]))

    def at(self, stages: Sequence[Stage], reader: Reader) -> tuple[Rows, np.ndarray]:
        """The distinct excerpts that the stages take of these whole texts; and their numbers, as [texts, stages]."""
        found: dict[tuple[int, int, int], int] = {}
        excerpts: list[object] = []
        table = np.zeros((len(self), len(stages)), int)
        for text, whole in enumerate(self.excerpts):
            for number, stage in enumerate(stages):
                (part,) = stage.excerpts(whole, reader)
                table[text, number] = found.setdefault((text, len(part.windows), len(part.deep)), len(found))
                if len(found) > len(excerpts):
                    excerpts.append(part)
        return self[np.array([text for text, _, _ in found], int)].with_excerpts(excerpts), table

    def classes(self) -> tuple[list[str], np.ndarray]:
        """The kinds of machine text, and each row's class: 0 for human, or else its kind's number from 1."""
        kinds = sorted(set(self.kind[self.y == MACHINE].tolist()))
        return kinds, np.where(self.y == HUMAN, 0, np.searchsorted(kinds, self.kind) + 1)

    def weights(self) -> np.ndarray:
        """Of mean 1. The classes weigh the same within each group that has both, and overall."""
        group = np.unique(self.group, return_inverse=True)[1]
        totals = np.zeros((group.max() + 1, 2))
        np.add.at(totals, (group, self.y), self.emphasis)
        size = np.where(totals.min(1) > 0, totals.mean(1), totals.max(1))
        weight = self.emphasis * size[group] / totals[group, self.y]
        return np.asarray(weight / np.bincount(self.y, weight)[self.y] * len(self) / 2)

    def splits(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Masks of the rows to fit on and the rows to judge."""
        return ((self.fold != fold, self.fold == fold) for fold in np.unique(self.fold))

    def auroc(self, scores: np.ndarray) -> float:
        """By which settings are chosen: over all rows, so that a score must mean the same in every source."""
        return roc_auc(self.y, scores) or 0.5
