"""Choosing a datastore's spans and indexing them."""

from collections import defaultdict
from collections.abc import Sequence

import faiss
import numpy as np

from .datastore import Datastore, Passage, pack, unpack
from .settings import SpanSettings
from .vectors import Projection, span_vectors

_FLAT_UP_TO = 20_000
_ADDED_AT_ONCE = 200_000


def balanced_spans(
    passages: Sequence[Passage], sizes: np.ndarray, settings: SpanSettings, rng: np.random.Generator
) -> np.ndarray:
    """Sorted span ids: for each source and length, as many human as machine. `sizes` are token counts.

    Sources that have one class only are balanced against each other.
    """
    members: dict[str | None, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    classes = {(passage.source, passage.label) for passage, size in zip(passages, sizes, strict=True) if size}
    for i, passage in enumerate(passages):
        source = passage.source if (passage.source, 1 - passage.label) in classes else None
        members[source][passage.label].append(i)
    cells = []
    for sides in members.values():
        for length in range(1, settings.max_length + 1):
            room = [np.maximum(sizes[side] - length + 1, 0) for side in sides]
            cells.append((sides, length, room, min(int(counts.sum()) for counts in room)))
    available = 2 * sum(cell[3] for cell in cells)
    share = min(1.0, (settings.max_spans or available) / max(available, 1))
    ids = [np.zeros(0, np.int64)]
    for sides, length, room, most in cells:
        for side, counts in zip(sides, room, strict=True):
            if wanted := int(most * share):
                chosen = rng.choice(counts.sum(), wanted, replace=False)
                owner = np.searchsorted(counts.cumsum(), chosen, side="right")
                starts = chosen - (counts.cumsum() - counts)[owner]
                ids.append(pack(np.array(side)[owner], starts, np.full(wanted, length)))
    return np.sort(np.concatenate(ids))


def stored_vectors(ids: np.ndarray, tokens: Sequence[np.ndarray]) -> np.ndarray:
    """The vectors of sorted span ids, from each text's projected tokens."""
    texts, starts, lengths = unpack(ids)
    owners, firsts = np.unique(texts, return_index=True)
    parts = zip(owners, np.split(starts, firsts[1:]), np.split(lengths, firsts[1:]), strict=True)
    return np.concatenate([span_vectors(tokens[owner], *spans) for owner, *spans in parts])


class Builder:
    """Builds stores over any subset of the texts. They share one quantiser, which sees no labels."""

    def __init__(
        self,
        passages: Sequence[Passage],
        tokens: Sequence[np.ndarray],
        projection: Projection,
        settings: SpanSettings,
        seed: int,
    ) -> None:
        self.passages, self.tokens, self.projection = passages, tokens, projection
        self.settings, self.seed = settings, seed
        self.sizes = np.array([len(text) for text in tokens])
        self.empty = self._empty_index()

    def _spans(self, used: np.ndarray) -> np.ndarray:
        return balanced_spans(self.passages, self.sizes * used, self.settings, np.random.default_rng(self.seed))

    def _empty_index(self) -> np.ndarray:
        ids = self._spans(np.ones(len(self.sizes), bool))
        width = self.projection.matrix.shape[1]
        lists = 2 ** round(np.log2(2 * np.sqrt(max(len(ids), 1))))
        kind = "IDMap,Flat" if len(ids) <= _FLAT_UP_TO else f"IVF{lists},PQ{width // 2}x4fs"
        index = faiss.index_factory(width, kind, faiss.METRIC_INNER_PRODUCT)
        if not index.is_trained:
            sample = np.sort(np.random.default_rng(self.seed).permutation(ids)[: 64 * lists])
            index.train(stored_vectors(sample, self.tokens))
        return np.asarray(faiss.serialize_index(index))

    def build(self, used: np.ndarray) -> Datastore:
        """`used` marks the texts to store."""
        ids = self._spans(used)
        index = faiss.deserialize_index(self.empty)
        for i in range(0, len(ids), _ADDED_AT_ONCE):
            part = ids[i : i + _ADDED_AT_ONCE]
            index.add_with_ids(stored_vectors(part, self.tokens), part)
        return Datastore(index, self.projection, self.passages, self.settings)
