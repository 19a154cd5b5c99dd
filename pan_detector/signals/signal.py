"""What every signal is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol, Self

import numpy as np

from ..exagpt.settings import SpanSettings
from ..files.folder import Folder
from ..networks.reader import Reader
from ..networks.spec import Encoder
from ..networks.trace import Depth, Window
from ..text.marks import Highlight
from .excerpt import Excerpt

Features = dict[str, float]


@dataclass(frozen=True)
class Context:
    """What a signal is loaded from."""

    folder: Folder
    reader: Reader
    spans: SpanSettings
    encoder: Encoder | None


class Signal(Protocol):
    """A signal writes `of` or `measure`. One that learns also writes `save` and `load`, and has a fitter."""

    needs: Depth = Depth.WORDS  # how far into the LMs the excerpts must go
    # The features that heads take, by how their names end: 1 if higher means machine, -1 if human, 0 if unknown.
    directions: ClassVar[Sequence[tuple[str, int]]] = (("", 0),)
    is_calibrated_by_length: ClassVar[bool] = True
    shows_ranks: ClassVar[bool] = False  # as its evidence

    def of(self, excerpt: Excerpt) -> Features:
        return self.measure([excerpt])[0]

    def measure(self, excerpts: Sequence[Excerpt]) -> list[Features]:
        """The excerpts have been read as deep as `needs` says."""
        return [self.of(excerpt) for excerpt in excerpts]

    def highlights(self, excerpt: Excerpt) -> list[Highlight]:
        """Its own evidence, at places in `excerpt.text`."""
        return []

    def save(self, folder: Path) -> None:
        return

    @classmethod
    def load(cls, context: Context) -> Self:
        return cls()


class SentenceSignal(Signal):
    """One that can also judge single sentences, and so find passages."""

    directions = (("", 1),)

    def log_odds(self, window: Window, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Of machine, for each range of characters."""
        raise NotImplementedError
