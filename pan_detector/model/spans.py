"""ExaGPT's evidence: a text's spans, each with the stored spans that are nearest to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ..corpora.local import corpus_texts, remembered
from ..corpora.quotations import Texts, quotations
from ..exagpt.datastore import Datastore
from ..exagpt.ids import unpack
from ..signals.exagpt import ExaGpt
from ..signals.excerpt import Excerpt
from ..text.labelled import MACHINE
from ..text.marks import Neighbour, Span
from ..text.words import count_words

_SURROUNDING_WORDS = 6
Hit = tuple[Span, np.ndarray, np.ndarray]  # with its neighbours' ids and similarities


def search(signal: ExaGpt, section: Excerpt) -> Iterator[Hit]:
    """The spans' places are in the prose."""
    pieces = signal.units.pieces(section.windows)
    for piece, matches in zip(pieces, signal.match(pieces), strict=True):
        units, chosen = signal.units.places(piece.text), matches.segmentation(signal.store.alpha)
        place: Callable[[int], int] = piece.start.__add__ if piece in section.windows else section.in_prose
        for i in chosen:
            start, end = units[matches.starts[i]][0], units[matches.starts[i] + matches.lengths[i] - 1][1]
            span = Span(start=place(start), end=place(end), p=float(matches.p[i]), r=float(matches.r[i]), neighbours=[])
            yield span, matches.ids[i][matches.ids[i] >= 0], matches.similarities[i][matches.ids[i] >= 0]


def _quotations(store: Datastore) -> dict[str, Texts]:
    """For the whole store, so that what is fetched says nothing of the user's text."""
    sources = {own.source for own in store.texts if own.text is None and own.start >= 0}
    return quotations(sources) if sources else {}


def at_hand(store: Datastore) -> list[str]:
    """What has words for the store on this machine, after fetching what can be fetched: sources, and the corpus."""
    corpus = remembered()
    return [*_quotations(store), *([f"a corpus of {corpus.stat().st_size} bytes"] if corpus else [])]


def _quotable(store: Datastore, owners: set[int], as_stored: Callable[[str], str]) -> dict[int, str]:
    """The texts that spans point into, as far as the store, the quotations or the local corpus have them."""
    wanted = {i: store.texts[i] for i in owners}
    absent = {i: own for i, own in wanted.items() if own.text is None and own.start >= 0}
    digests = {own.digest for own in absent.values()}
    found = {name: texts[name] for texts in _quotations(store).values() for name in digests & texts.keys()}
    found |= corpus_texts(digests - found.keys())
    quoted = {i: as_stored(found[own.digest][own.start :]) for i, own in absent.items() if own.digest in found}
    return {i: own.text or quoted.get(i, "") for i, own in wanted.items()}


def with_neighbours(signal: ExaGpt, found: Sequence[Hit], as_stored: Callable[[str], str]) -> list[Span]:
    texts = _quotable(signal.store, {owner for _, ids, _ in found for owner in unpack(ids)[0].tolist()}, as_stored)

    @cache
    def units(owner: int) -> list[tuple[int, int]]:
        return signal.units.places(texts[owner])

    def neighbour(span_id: int, similarity: float) -> Neighbour:
        owner, first, length = unpack(span_id)
        text = before = after = None
        if first + length <= len(units(owner)):
            whole, start, end = texts[owner], units(owner)[first][0], units(owner)[first + length - 1][1]
            before = " ".join(whole[:start].rsplit(" ", _SURROUNDING_WORDS + 1)[-_SURROUNDING_WORDS - 1 :])
            after = " ".join(whole[end:].split(" ", _SURROUNDING_WORDS + 1)[: _SURROUNDING_WORDS + 1])
            if max(map(count_words, (before, after))) > 2 * _SURROUNDING_WORDS:  # a script without spaces
                before, after = before[-2 * _SURROUNDING_WORDS :], after[: 2 * _SURROUNDING_WORDS]
            text = whole[start:end]
        stored = signal.store.texts[owner]
        return Neighbour(
            label="machine" if stored.label == MACHINE else "human",
            similarity=round(similarity, 4),
            source=stored.source,
            model=stored.model,
            text=text,
            before=before,
            after=after,
        )

    return [replace(span, neighbours=list(map(neighbour, ids.tolist(), near.tolist()))) for span, ids, near in found]
