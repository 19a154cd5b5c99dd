"""Labelled spans in a FAISS index. A span's id is its pointer: text, first token, length."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import faiss
import numpy as np
from safetensors import numpy as safetensors

from ..files.writing import write_bytes, write_jsonl
from .segment import segment, span_scores
from .settings import SpanSettings
from .vectors import Projection, all_spans, span_vectors

_QUERIES_AT_ONCE = 20_000


def pack(text: int | np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.asarray(np.asarray(text, np.int64) << 32 | starts.astype(np.int64) << 8 | lengths)


def unpack(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return ids >> 32, ids >> 8 & 0xFFFFFF, ids & 0xFF


@dataclass(frozen=True)
class Passage:
    """A text that spans point into. `digest` finds it in the corpus when the store does not hold `text`."""

    digest: str
    label: int
    source: str
    model: str
    text: str | None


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


class Datastore:
    def __init__(
        self, index: faiss.Index, projection: Projection, passages: Sequence[Passage], settings: SpanSettings
    ) -> None:
        self.index = index
        self.projection = projection
        self.passages = passages
        self.settings = settings
        self.labels = np.array([passage.label for passage in passages])
        if (lists := faiss.try_extract_index_ivf(index)) is not None:
            lists.nprobe = settings.probes

    def match(self, tokens: np.ndarray) -> Matches:
        """Search every span of a text, given its projected token vectors."""
        k = self.settings.neighbours
        starts, lengths = all_spans(len(tokens), self.settings.max_length)
        similarities, ids = np.zeros((len(starts), k), np.float32), np.full((len(starts), k), -1)
        if self.index.ntotal >= k:  # fewer spans than k would give every query the same votes
            for i in range(0, len(starts), _QUERIES_AT_ONCE):
                part = slice(i, i + _QUERIES_AT_ONCE)
                first, last = starts[part][0], starts[part][-1] + self.settings.max_length
                queries = span_vectors(tokens[first:last], starts[part] - first, lengths[part])
                similarities[part], ids[part] = self.index.search(queries, k)
        found = ids >= 0
        similarities = np.where(found, similarities.clip(-1, 1), 0)
        votes = np.zeros(ids.shape)
        votes[found] = self.labels[unpack(ids[found])[0]]
        voters = np.maximum(found.sum(1), 1)
        p = np.where(found.any(1), votes.sum(1) / voters, 0.5)
        return Matches(starts, lengths, ids, similarities, p, similarities.sum(1) / voters)

    def without_texts(self) -> Datastore:
        passages = [replace(passage, text=None) for passage in self.passages]
        return Datastore(self.index, self.projection, passages, self.settings)

    def save(self, folder: Path) -> None:
        # Through bytes, since FAISS cannot open every path that Python can.
        write_bytes(folder / "spans.faiss", [faiss.serialize_index(self.index).tobytes()])
        write_bytes(folder / "projection.safetensors", [safetensors.save(asdict(self.projection))])
        write_jsonl(folder / "passages.jsonl", map(asdict, self.passages))

    @classmethod
    def load(cls, folder: Path, settings: SpanSettings) -> Datastore:
        index = faiss.deserialize_index(np.fromfile(folder / "spans.faiss", np.uint8))
        projection = Projection(**safetensors.load_file(folder / "projection.safetensors"))
        with (folder / "passages.jsonl").open("rb") as lines:
            return cls(index, projection, [Passage(**json.loads(line)) for line in lines], settings)
