"""Text that remembers where each of its characters came from."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import regex

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Mapped:
    """Character i of `text` stands for characters `starts[i]:ends[i]` of the original."""

    text: str
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, text: str) -> Mapped:
        positions = np.arange(len(text) + 1, dtype=np.int32)
        return cls(text, positions[:-1], positions[1:])

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """The original's range for the non-empty range `start:end`."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def edit(self, edits: Iterable[Edit]) -> Mapped:
        """Replace non-empty ranges, which come in order and do not overlap."""
        pieces: list[str] = []
        starts, ends = [], []
        done = copied = 0
        for start, end, new in edits:
            pieces += self.text[done:start], new
            done = end
            if len(new) != end - start:
                starts += [self.starts[copied:start], self.starts[start : start + 1].repeat(len(new))]
                ends += [self.ends[copied:start], self.ends[end - 1 : end].repeat(len(new))]
                copied = end
        if not pieces:
            return self
        text = "".join(pieces) + self.text[done:]
        return Mapped(
            text, np.concatenate([*starts, self.starts[copied:]]), np.concatenate([*ends, self.ends[copied:]])
        )

    def strip(self) -> Mapped:
        kept = slice(len(self.text) - len(self.text.lstrip(" ")), len(self.text.rstrip(" ")))
        return Mapped(self.text[kept], self.starts[kept], self.ends[kept])

    def sub(self, pattern: regex.Pattern[str], new: str | Callable[[str], str]) -> Mapped:
        """Replace each match by `new`, or by `new(match)`."""
        found = ((m, new if isinstance(new, str) else new(m[0])) for m in pattern.finditer(self.text))
        return self.edit((m.start(), m.end(), text) for m, text in found if text != m[0])
