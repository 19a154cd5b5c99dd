"""Choosing a datastore's spans and indexing them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import faiss
import numpy as np

from . import indexes
from .datastore import Datastore, StoredText
from .exact import TokenStore
from .ids import pack, unpack
from .settings import SpanSettings
from .vectors import Projection, all_spans, span_vectors

_ADDED_AT_ONCE = 100_000


def balanced_spans(
    labels: Sequence[int], groups: Sequence[str], sizes: np.ndarray, settings: SpanSettings, rng: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Sorted span ids, as many human as machine for each group and length; and the share that `max_spans` left.

    `sizes` are token counts. Groups that have one class only are balanced against each other.
    """
    members: dict[str | None, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    classes = {(group, label) for group, label, size in zip(groups, labels, sizes, strict=True) if size}
    for i, (group, label) in enumerate(zip(groups, labels, strict=True)):
        members[group if (group, 1 - label) in classes else None][label].append(i)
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
    return np.sort(np.concatenate(ids)), share


def stored_vectors(ids: np.ndarray, tokens: Sequence[np.ndarray]) -> np.ndarray:
    """The vectors of sorted span ids, from each text's projected tokens."""
    texts, starts, lengths = unpack(ids)
    owners, firsts = np.unique(texts, return_index=True)
    parts = zip(owners, np.split(starts, firsts[1:]), np.split(lengths, firsts[1:]), strict=True)
    return np.concatenate([span_vectors(tokens[owner], *spans) for owner, *spans in parts])


def _counts(ids: np.ndarray, texts: Sequence[StoredText], max_length: int) -> np.ndarray:
    owners, _, lengths = unpack(ids)
    cells = np.array([text.label for text in texts], int)[owners] * max_length + lengths - 1
    return np.bincount(cells, minlength=2 * max_length).reshape(2, max_length)


def _filled(
    start: faiss.Index, ids: np.ndarray, tokens: Sequence[np.ndarray], gpu: int | None, first_text: int = 0
) -> faiss.Index:
    """A copy of the index with these spans too."""
    index = indexes.copy(start) if gpu is None else indexes.to_gpu(start, gpu)
    for i in range(0, len(ids), _ADDED_AT_ONCE):
        part = ids[i : i + _ADDED_AT_ONCE]
        index.add_with_ids(stored_vectors(part, tokens), part + (first_text << 32))
    return index if gpu is None else faiss.index_gpu_to_cpu(index)


def build(
    texts: Sequence[StoredText],
    groups: Sequence[str],
    tokens: Sequence[np.ndarray],
    projection: Projection,
    settings: SpanSettings,
    seed: int,
    gpu: int | None = None,
) -> Datastore:
    """`tokens` are each text's projected vectors."""
    rng, width, index = np.random.default_rng(seed), projection.matrix.shape[1], None
    sizes = np.array([len(text) for text in tokens])
    ids, share = balanced_spans([text.label for text in texts], groups, sizes, settings, rng)
    if settings.index != "exact":
        index = indexes.empty(len(ids), width, settings)
        if not index.is_trained:
            index.train(stored_vectors(np.sort(rng.permutation(ids)[: 64 * indexes.list_count(len(ids))]), tokens))
        index = _filled(index, ids, tokens, gpu if indexes.uses_gpu(gpu, settings, width) else None)
    exact = TokenStore.of(tokens, ids, settings.max_length) if settings.keeps_tokens else None
    return Datastore(settings, projection, texts, _counts(ids, texts, settings.max_length), share, index, exact)


def extended(store: Datastore, texts: Sequence[StoredText], tokens: Sequence[np.ndarray], seed: int) -> Datastore:
    """A store with these texts too, sampled as densely as its own."""
    longest, rng = store.settings.max_length, np.random.default_rng(seed)
    ids = np.concatenate([pack(i, *all_spans(len(text), longest)) for i, text in enumerate(tokens)])
    ids = ids[rng.random(len(ids)) < store.share]
    return replace(
        store,
        texts=[*store.texts, *texts],
        counts=store.counts + _counts(ids, texts, longest),
        index=None if store.index is None else _filled(store.index, ids, tokens, None, len(store.texts)),
        tokens=store.tokens and store.tokens.followed_by(TokenStore.of(tokens, ids, longest)),
    )
