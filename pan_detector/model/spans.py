"""ExaGPT's evidence: a text's spans, each with the stored spans that are nearest to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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

_SURROUNDING_WORDS = 6


@dataclass(frozen=True)
class Found:
    """The spans of one section, at their places in the prose."""

    places: list[tuple[int, int]]
    p: np.ndarray
    r: np.ndarray
    ids: np.ndarray
    similarities: np.ndarray


def search(signal: ExaGpt, section: Excerpt) -> list[Found]:
    windows, found = signal.units.pieces(section.windows), []
    for window, matches in zip(windows, signal.match(windows), strict=True):
        units, chosen = signal.units.places(window.text), matches.segmentation(signal.store.alpha)
        place: Callable[[int], int] = window.start.__add__ if window in section.windows else section.in_prose
        ranges = zip(matches.starts[chosen], matches.lengths[chosen], strict=True)
        places = [(place(units[first][0]), place(units[first + length - 1][1])) for first, length in ranges]
        found.append(Found(places, *(x[chosen] for x in (matches.p, matches.r, matches.ids, matches.similarities))))
    return found


def _quotations(store: Datastore) -> dict[str, Texts]:
    """For the whole store, so that what is fetched says nothing of the user's text."""
    sources = {own.source for own in store.texts if own.text is None and own.start >= 0}
    return quotations(sources) if sources else {}


def at_hand(store: Datastore) -> list[str]:
    """What has words for the store on this machine, after fetching what can be fetched: sources, and the corpus."""
    corpus = remembered()
    return [*_quotations(store), *([f"a corpus of {corpus.stat().st_size} bytes"] if corpus else [])]


def _quotable(store: Datastore, owners: np.ndarray, as_stored: Callable[[str], str]) -> dict[int, str]:
    """The texts that spans point into, as far as the store, the quotations or the local corpus have them."""
    wanted = {int(i): store.texts[i] for i in owners}
    absent = {i: own for i, own in wanted.items() if own.text is None and own.start >= 0}
    digests = {own.digest for own in absent.values()}
    found = {name: texts[name] for texts in _quotations(store).values() for name in digests & texts.keys()}
    found |= corpus_texts(digests - found.keys())
    quoted = {i: as_stored(found[own.digest][own.start :]) for i, own in absent.items() if own.digest in found}
    return {i: own.text or quoted.get(i, "") for i, own in wanted.items()}


def spans(
    signal: ExaGpt, found: Sequence[Found], places: Sequence[tuple[int, int]], as_stored: Callable[[str], str]
) -> list[Span]:
    """`places` are those of the spans in the user's text."""
    if not places:
        return []
    p, r, ids, similarities = (
        np.concatenate([getattr(own, name) for own in found]) for name in ("p", "r", "ids", "similarities")
    )
    texts = _quotable(signal.store, np.unique(unpack(ids[ids >= 0])[0]), as_stored)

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
            text = whole[start:end]
        passage = signal.store.texts[owner]
        return Neighbour(
            label="machine" if passage.label == MACHINE else "human",
            similarity=round(similarity, 4),
            source=passage.source,
            model=passage.model,
            text=text,
            before=before,
            after=after,
        )

    return [
        Span(
            start=start,
            end=end,
            p=float(p[i]),
            r=float(r[i]),
            neighbours=[
                neighbour(*n) for n in zip(ids[i].tolist(), similarities[i].tolist(), strict=True) if n[0] >= 0
            ],
        )
        for i, (start, end) in enumerate(places)
    ]
