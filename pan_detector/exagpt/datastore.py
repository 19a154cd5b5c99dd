"""Labelled spans, and their votes on a text's spans."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import faiss
import numpy as np
from safetensors import numpy as safetensors

from ..files.folder import Folder
from ..files.writing import write_bytes, write_json, write_jsonl
from . import indexes
from .exact import NO_MATCH, TokenStore
from .ids import unpack
from .segment import segment, span_scores
from .settings import SpanSettings
from .vectors import Projection, all_spans, span_vectors

_TOKENS_AT_ONCE = 1000
_SMALL = 300_000  # spans


@dataclass(frozen=True)
class StoredText:
    """A text that spans point into. Without `text`, it is found by `digest` in the corpus, at `start` unless -1."""

    digest: str
    label: int
    source: str
    model: str
    text: str | None
    start: int = 0


@dataclass(frozen=True)
class Matches:
    """Every span of one text, with its neighbours. An id of -1 is no neighbour."""

    starts: np.ndarray
    lengths: np.ndarray
    ids: np.ndarray
    similarities: np.ndarray
    p: np.ndarray  # the share of machine neighbours
    r: np.ndarray  # their mean similarity

    def segmentation(self, alpha: float) -> np.ndarray:
        if not len(self.starts):
            return self.starts
        return segment(self.starts, self.lengths, span_scores(self.lengths, self.r, alpha))

    def p_overall(self, alpha: float) -> float:
        return float(self.p[self.segmentation(alpha)].mean()) if len(self.starts) else 0.5


def _first_of_each_text(ids: np.ndarray) -> np.ndarray:
    texts = unpack(ids)[0]
    order = np.argsort(texts, axis=1, kind="stable")
    is_first = np.empty(ids.shape, bool)
    np.put_along_axis(is_first, order, np.diff(np.take_along_axis(texts, order, 1), prepend=-2) != 0, 1)
    return is_first


def _best(similarities: np.ndarray, ids: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-similarities, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(similarities, order, 1), np.take_along_axis(ids, order, 1)


@dataclass(frozen=True)
class Datastore:
    """An exact store has `tokens` alone, a compressed one `index` alone, and one that re-ranks has both."""

    settings: SpanSettings
    projection: Projection
    texts: Sequence[StoredText]
    counts: np.ndarray  # [labels, lengths]: stored spans
    share: float  # of its texts' spans that the store was to keep
    index: faiss.Index | None
    tokens: TokenStore | None
    alpha: float = 0.5  # the weight of a span's length, against its similarity

    def __post_init__(self) -> None:
        if self.index is not None and (lists := faiss.try_extract_index_ivf(self.index)) is not None:
            lists.nprobe = self.settings.probes

    @cached_property
    def _labels(self) -> np.ndarray:
        return np.array([text.label for text in self.texts])

    def on(self, gpu: int | None) -> Datastore:
        """The same store, searched on that GPU if FAISS can."""
        if self.index is None or not indexes.uses_gpu(gpu, self.settings, self.index.d):
            return self
        return replace(self, index=indexes.to_gpu(self.index, gpu))

    def _nearest(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        settings, k = self.settings, self.settings.neighbours
        if self.index is None:
            assert self.tokens is not None
            return self.tokens.search(tokens, k, settings.one_per_passage)
        queries = span_vectors(tokens, *all_spans(len(tokens), settings.max_length))
        # A small store keeps most of its spans, so many candidates share a text; and more cost it little.
        factor = 10 if settings.one_per_passage and self.share > 0.25 and self.index.ntotal <= _SMALL else 1
        similarities, ids = indexes.search(self.index, queries, max(settings.candidates, k) * factor)
        if self.tokens is not None:
            similarities, ids = _best(self.tokens.cosines(queries, ids), ids, ids.shape[1])
        if settings.one_per_passage:
            is_first = _first_of_each_text(ids)
            return _best(np.where(is_first, similarities, NO_MATCH), np.where(is_first, ids, -1), k)
        return similarities[:, :k], ids[:, :k]

    def match(self, tokens: np.ndarray) -> Matches:
        """Search every span of a text, given its projected token vectors."""
        k, longest = self.settings.neighbours, self.settings.max_length
        starts, lengths = all_spans(len(tokens), longest)
        similarities, ids = np.zeros((len(starts), k), np.float32), np.full((len(starts), k), -1)
        if self.counts.sum() >= k:  # fewer spans than k would give every query the same votes
            for first in range(0, len(tokens), _TOKENS_AT_ONCE):
                low, high = np.searchsorted(starts, [first, first + _TOKENS_AT_ONCE])
                nearest = self._nearest(tokens[first : first + _TOKENS_AT_ONCE + longest])
                similarities[low:high], ids[low:high] = (part[: high - low] for part in nearest)
        found = ids >= 0
        similarities = np.where(found, similarities.clip(-1, 1), 0)
        reliability = similarities.sum(1) / np.maximum(found.sum(1), 1)
        return Matches(starts, lengths, ids, similarities, self._votes(ids), reliability)

    def _votes(self, ids: np.ndarray) -> np.ndarray:
        """Where added texts have made a class larger, its votes weigh less. In a balanced store each weighs 1."""
        found = ids >= 0
        texts, _, lengths = unpack(ids[found])
        labels = self._labels[texts]
        weights, machine = np.zeros(ids.shape), np.zeros(ids.shape)
        weights[found] = (self.counts.mean(0) / np.maximum(self.counts, 1))[labels, lengths - 1]
        machine[found] = labels
        totals = weights.sum(1)
        return np.where(totals > 0, (weights * machine).sum(1) / np.maximum(totals, 1e-12), 0.5)

    def save(self, folder: Path) -> None:
        if self.index is not None:
            indexes.save(self.index, folder / "spans.faiss")
        if self.tokens is not None:
            self.tokens.save(folder)
        write_json(folder / "spans.json", {"share": self.share, "counts": self.counts.tolist(), "alpha": self.alpha})
        write_bytes(folder / "projection.safetensors", [safetensors.save(asdict(self.projection))])
        write_jsonl(folder / "passages.jsonl", map(asdict, self.texts))

    @classmethod
    def load(cls, folder: Folder, settings: SpanSettings) -> Datastore:
        about, lines = json.loads(folder.read("spans.json")), folder.read("passages.jsonl").splitlines()
        texts = [StoredText(**own) for own in json.loads(b"[%b]" % b",".join(lines))]  # faster than line by line
        return cls(
            settings,
            Projection(**folder.arrays("projection.safetensors")),
            texts,
            np.array(about["counts"]),
            about["share"],
            None if settings.index == "exact" else indexes.load(folder.checked("spans.faiss")),
            TokenStore.load(folder) if settings.keeps_tokens else None,
            about["alpha"],
        )
