"""A window of text, and what each LM leaves of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

# The cross columns are those of an instruct model q under its base model p, and zero for any other model.
COLUMNS = ("gap", "log_prob", "rank", "entropy", "variance", "cross_entropy", "cross_variance")
_FLOATS = np.arange(1 << 16, dtype=np.uint16).view(np.float16).astype(np.float32)


class Depth(IntEnum):
    """How far a text goes into the LMs: not at all, to their last kept layer, or through their output layers."""

    WORDS = 0
    STATES = 1
    STATISTICS = 2


@dataclass(frozen=True)
class Statistics:
    """A row of COLUMNS for each token. The likeliest token has rank 1."""

    rows: np.ndarray

    @classmethod
    def of(cls, traces: Sequence[Trace]) -> Statistics:
        """Without each window's first token, which has no context and is mostly rounding error in 16 bits."""
        return cls(np.concatenate([trace.statistics[len(trace) > 1 :] for trace in traces]))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> np.ndarray:
        return self.rows[:, COLUMNS.index(column)].astype(np.float64)

    @property
    def has_base(self) -> bool:
        return bool(self["cross_entropy"].any())


@dataclass(frozen=True)
class Trace:
    ends: np.ndarray  # [tokens]: where each token ends in the window
    states: np.ndarray  # [tokens, layers, width] in 16 bits, each of unit RMS
    statistics: np.ndarray  # [tokens, COLUMNS]; no rows until the LM has run to its end

    def __len__(self) -> int:
        return len(self.ends)

    def floats(self) -> np.ndarray:
        """The states in 32 bits, [tokens, layers * width]. A table converts them faster than `astype` does."""
        return _FLOATS.take(self.states.view(np.uint16).reshape(len(self), -1))

    def averaging(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """[ranges, tokens]: the matrix that averages each range of characters. Each gets a token at least."""
        first = np.searchsorted(self.ends, starts, "right").clip(max=len(self) - 1)[:, None]
        last = np.maximum(np.searchsorted(self.ends, ends, "right")[:, None] - 1, first)
        inside = (first <= np.arange(len(self))) & (np.arange(len(self)) <= last)
        return np.asarray(inside / (last - first + 1), np.float32)


@dataclass(eq=False)
class Window:
    """A stretch of text that the LMs read on its own, so that its traces depend on nothing else."""

    text: str
    start: int = 0  # in the text that it was cut from
    traces: dict[str, Trace] = field(default_factory=dict)  # by LM label
    paused: dict[str, Any] = field(default_factory=dict)  # by LM label: the activations from which it can go on
    notes: dict[object, Any] = field(default_factory=dict)  # by signal: what it need not work out twice

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "paused": {}, "notes": {}}

    def depth(self, label: str) -> Depth:
        if label not in self.traces:
            return Depth.WORDS
        return Depth.STATISTICS if len(self.traces[label].statistics) else Depth.STATES

    def unread(self) -> Window:
        return Window(self.text, self.start)
