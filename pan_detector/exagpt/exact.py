"""Exact cosines to stored spans, from the prefix sums of their texts' tokens."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from ..files.folder import Folder
from ..system.jit import jit
from .ids import unpack
from .vectors import all_spans, inverse_norms, prefix_sums, span_sums

NO_MATCH = -2.0  # below any cosine


@jit
def _insert(best: np.ndarray, ids: np.ndarray, similarity: float, span: int) -> None:
    place = len(best) - 1
    while place and best[place - 1] < similarity:
        best[place], ids[place] = best[place - 1], ids[place - 1]
        place -= 1
    best[place], ids[place] = similarity, span


@jit
def _scan(
    products: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    own_scales: np.ndarray,
    scales: np.ndarray,
    text: int,
    only_one: bool,
    best: np.ndarray,
    ids: np.ndarray,
) -> None:
    """Merge one stored text's spans into each query's best. `products` are those of the two texts' prefix sums."""
    row = np.empty(products.shape[1], np.float32)
    for q in range(len(starts)):
        low, high = products[starts[q]], products[starts[q] + lengths[q]]
        for j in range(len(row)):
            row[j] = (high[j] - low[j]) * own_scales[q]
        bar, top = best[q, -1], -1
        for length in range(1, min(len(scales), len(row) - 1) + 1):
            ends, scale, above = row[length:], scales[length - 1], np.int32(0)
            for j in range(len(ends)):  # vectorised, and nearly always all that runs
                above += np.int32((ends[j] - row[j]) * scale[j] > bar)
            for j in range(len(ends) if above else 0):
                similarity = (ends[j] - row[j]) * scale[j]
                if similarity > bar and scale[j] > 0:
                    if only_one:
                        bar, top = similarity, text << 32 | j << 8 | length
                    else:
                        _insert(best[q], ids[q], similarity, text << 32 | j << 8 | length)
                        bar = best[q, -1]
        if top >= 0:
            _insert(best[q], ids[q], bar, top)


@jit
def _cosines(
    queries: np.ndarray, ids: np.ndarray, sums: np.ndarray, offsets: np.ndarray, scales: np.ndarray
) -> np.ndarray:
    found = np.full(ids.shape, NO_MATCH, np.float32)
    for q in range(len(ids)):
        for c in range(ids.shape[1]):
            if ids[q, c] >= 0:
                first, length = offsets[ids[q, c] >> 32] + (ids[q, c] >> 8 & 0xFFFFFF), ids[q, c] & 0xFF
                query, low, high, total = queries[q], sums[first], sums[first + length], np.float32(0)
                for d in range(len(query)):
                    total += query[d] * (high[d] - low[d])
                found[q, c] = total * scales[length - 1, first]
    return found


@dataclass(frozen=True)
class TokenStore:
    """One vector for each token, where storing the spans would take twenty."""

    sums: np.ndarray  # [positions, width]: each text's prefix sums, from 0
    offsets: np.ndarray  # [texts + 1]: where each text's sums start
    scales: np.ndarray  # [lengths, positions]: 1 / norm of the span that starts there; 0 if it is not stored

    @classmethod
    def of(cls, tokens: Sequence[np.ndarray], ids: np.ndarray, max_length: int) -> TokenStore:
        sums = np.concatenate([prefix_sums(text) for text in tokens])
        offsets = np.cumsum([0, *(len(text) + 1 for text in tokens)])
        scales = np.zeros((max_length, len(sums)), np.float32)
        for part in np.array_split(ids, len(ids) // 20_000 + 1):
            texts, starts, lengths = unpack(part)
            firsts = offsets[texts] + starts
            scales[lengths - 1, firsts] = inverse_norms(sums[firsts + lengths] - sums[firsts])
        return cls(sums, offsets, scales)

    def followed_by(self, other: TokenStore) -> TokenStore:
        offsets = np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]])
        return TokenStore(np.vstack([self.sums, other.sums]), offsets, np.hstack([self.scales, other.scales]))

    def cosines(self, queries: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """Of each unit query with each of its candidates."""
        return _cosines(queries, ids, self.sums, self.offsets, self.scales)

    def search(self, tokens: np.ndarray, k: int, one_per_passage: bool) -> tuple[np.ndarray, np.ndarray]:
        """The similarities and ids of the nearest stored spans, for every span of a text."""
        starts, lengths = all_spans(len(tokens), len(self.scales))
        sums, own_scales = prefix_sums(tokens), inverse_norms(span_sums(tokens, starts, lengths))
        best, ids = np.full((len(starts), k), NO_MATCH, np.float32), np.full((len(starts), k), -1)
        for text in range(len(self.offsets) - 1):
            part = slice(self.offsets[text], self.offsets[text + 1])
            if (scales := np.array(self.scales[:, part])).any():
                _scan(sums @ self.sums[part].T, starts, lengths, own_scales, scales, text, one_per_passage, best, ids)
        return best, ids

    def save(self, folder: Path) -> None:
        for field in fields(self):
            np.save(folder / f"token-{field.name}.npy", getattr(self, field.name), allow_pickle=False)

    @classmethod
    def load(cls, folder: Folder) -> TokenStore:
        """Memory-mapped."""
        paths = (folder.checked(f"token-{field.name}.npy") for field in fields(cls))
        return cls(*(np.asarray(np.load(path, mmap_mode="r", allow_pickle=False)) for path in paths))
