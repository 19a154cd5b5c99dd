"""Recognising copies of a text without keeping the text."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from .words import bare_words, opening_key

_RUN, _KEPT_ONE_IN, _WORDS_READ = 8, 4, 400


def shingles(text: str) -> set[int]:
    """Hashes of a fixed quarter of the eight-word runs, so that any two copies keep the same ones."""
    words = bare_words(text[: 12 * _WORDS_READ])[:_WORDS_READ]
    hashes = map(zlib.crc32, map(b" ".join, zip(*(words[i:] for i in range(_RUN)), strict=False)))
    return {value for value in hashes if value % _KEPT_ONE_IN == 0}


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    return np.array(sorted({value for text in texts for value in shingles(text)}), np.uint32)


def overlaps(text: str, known: np.ndarray) -> bool:
    """Whether about 30 words of the text, or most of a shorter one, are among the sorted fingerprints."""
    own = np.array(list(shingles(text)), np.uint32)
    if not len(known):
        return False
    shared = int((known[np.searchsorted(known, own).clip(max=len(known) - 1)] == own).sum())
    return shared >= 6 or shared >= max(2, 0.8 * len(own))


def near_duplicate_groups(texts: Sequence[str]) -> list[int]:
    """For each text, the index of an earlier one with its opening or half of its runs; or else its own index."""
    groups: list[int] = []
    openings: dict[str, int] = {}
    owners: dict[int, int] = {}
    for i, text in enumerate(texts):
        own = shingles(text)
        closest, shared = (Counter(owners[value] for value in own if value in owners).most_common(1) or [(i, 0)])[0]
        groups.append(openings.setdefault(opening_key(text), closest if shared >= max(2, len(own) / 2) else i))
        for value in own:
            owners.setdefault(value, groups[-1])
    return groups
