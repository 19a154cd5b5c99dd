"""How a method scored the texts that its fit had not seen. `share` takes a corpus to be a mixture of these."""

from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, PlainSerializer

from ..system.settings import Settings
from ..text.labelled import HUMAN, MACHINE

# Stored as one line of the manifest, and not as a line for each number.
_Numbers = Annotated[
    list[int],
    BeforeValidator(lambda value: value.split() if isinstance(value, str) else value),
    PlainSerializer(lambda numbers: " ".join(map(str, numbers))),
]


class Histograms(Settings):
    """For each class and genre, counts of texts as [lengths, scores]. The bins are cut at `words` and `log_odds`."""

    words: _Numbers
    log_odds: _Numbers
    human: dict[str, list[_Numbers]]
    machine: dict[str, list[_Numbers]]

    @classmethod
    def of(cls, p: np.ndarray, words: np.ndarray, y: np.ndarray, genre: np.ndarray) -> Self:
        empty = cls(words=[45, 80, 160], log_odds=list(range(-6, 7)), human={}, machine={})

        def by_genre(label: int) -> dict[str, list[list[int]]]:
            chosen = {name: (y == label) & (genre == name) for name in sorted(set(genre[y == label].tolist()))}
            return {name: empty.count(p[own], words[own]).tolist() for name, own in chosen.items()}

        return empty.model_copy(update={"human": by_genre(HUMAN), "machine": by_genre(MACHINE)})

    def count(self, p: np.ndarray, words: np.ndarray) -> np.ndarray:
        cuts = self.words, 1 / (1 + np.exp(-np.array(self.log_odds)))
        return np.asarray(np.histogram2d(words, p, [[-np.inf, *own, np.inf] for own in cuts])[0], int)
