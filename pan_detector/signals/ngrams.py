"""Hashed word and character n-grams. The hash is part of the model format."""

import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import regex
from safetensors import numpy as safetensors
from scipy import sparse

from ..files.writing import write_bytes
from ..networks.trace import Window
from .excerpt import Excerpt
from .signal import Context, Features, SentenceSignal

BITS = 18  # for words, and as many again for characters
_TOKEN = regex.compile(r"\w+|[^\w\s]")
_DIGIT = regex.compile(r"\d")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _buckets(units: np.ndarray, sizes: range) -> np.ndarray:
    """The distinct buckets of all n-grams of the given sizes, by a rolling multiplicative hash."""
    found = []
    rolling = np.zeros(len(units) + 1, np.uint64)
    for n in range(1, sizes.stop):
        rolling = ((rolling[:-1] ^ rolling[:-1] >> np.uint64(29)) + units[n - 1 :] + np.uint64(1)) * _MULTIPLIER
        if n in sizes:
            found.append(rolling >> np.uint64(64 - BITS))
    return np.unique(np.concatenate(found)).astype(np.int32)


def vectors(texts: Sequence[str]) -> sparse.csr_array:
    """Which word 1- to 3-grams and character 3- to 5-grams occur; each half of a row has unit length."""
    columns: list[np.ndarray] = []
    values, bounds = [], [0]
    for text in (_DIGIT.sub("0", text.lower()) for text in texts):
        words = np.array([zlib.crc32(token.encode()) for token in _TOKEN.findall(text)], np.uint64)
        characters = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
        halves = _buckets(words, range(1, 4)), _buckets(characters, range(3, 6)) + (1 << BITS)
        columns += halves
        values += [np.full(len(half), max(len(half), 1) ** -0.5, np.float32) for half in halves]
        bounds.append(bounds[-1] + sum(map(len, halves)))
    matrix = np.concatenate(values), np.concatenate(columns), np.array(bounds, np.int32)
    return sparse.csr_array(matrix, shape=(len(texts), 2 << BITS))


@dataclass(frozen=True)
class Ngrams(SentenceSignal):
    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        return np.asarray(vectors(texts) @ self.weights + self.bias).ravel()

    def of(self, excerpt: Excerpt) -> Features:
        return {"score": self([excerpt.text])[0]}

    def log_odds(self, window: Window, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return self([window.text[start:end] for start, end in zip(starts, ends, strict=True)])

    def save(self, folder: Path) -> None:
        write_bytes(folder / "ngrams.safetensors", [safetensors.save(asdict(self))])

    @classmethod
    def load(cls, context: Context) -> Self:
        return cls(**context.folder.arrays("ngrams.safetensors"))
