"""Cutting an explained text into pieces that can be marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, TypeVar

from ..results import Explanation
from ..signals.statistics import BUCKETS
from ..text.layout import Reason
from ..text.marks import Passage, Span
from ..text.words import WORD

Part = TypeVar("Part", Span, Passage)
# What the colours mean, for the methods that have evidence of their own.
OWN_EVIDENCE = {
    "gltr": "Each token's rank among the language model's choices: top 10 green, top 100 yellow, top 1,000 red.",
    "dna-gpt": "Blue runs of words were also written by a language model that saw only the first half.",
    "roberta": "By their SHAP values, blue runs push the classifier towards machine and green runs towards human.",
}
# These lie inside sentences and speak for themselves, so a label on each would only bury the text.
UNLABELLED = Reason.MARKUP, Reason.CITATION, Reason.CUE


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    kind: str = ""
    note: str = ""


def pieces(text: str, *layers: Sequence[Any]) -> Iterator[tuple[int, int, tuple[Any, ...]]]:
    """Ranges that cover the text, each with its part of every layer, or None. A layer's parts are in order."""
    starts = [[part.start for part in layer] for layer in layers]
    bounds = {0, len(text), *(bound for layer in layers for part in layer for bound in (part.start, part.end))}
    for start, end in pairwise(sorted(bounds)):
        found = zip(layers, (bisect_right(own, start) - 1 for own in starts), strict=True)
        yield start, end, tuple(layer[i] if i >= 0 and layer[i].end > start else None for layer, i in found)


def in_whole_words(text: str, parts: Iterable[Part]) -> list[Part]:
    """A word that two parts share goes to the first. A part that has no word left is dropped."""
    words = [word.span() for word in WORD.finditer(text)]
    starts, ends = [start for start, _ in words], [end for _, end in words]
    found, taken = [], 0
    for part in parts:
        first, last = max(bisect_right(ends, part.start), taken), bisect_left(starts, part.end)
        if first < last and part.start < part.end:
            found.append(replace(part, start=starts[first], end=ends[last - 1]))
            taken = last
    return found


def ranks(e: Explanation) -> list[Mark]:
    return [Mark(t.start, t.end, f"rank{bisect_left(BUCKETS, t.rank)}", f"Rank {t.rank}") for t in e.tokens]


def highlights(e: Explanation) -> list[Mark]:
    return [Mark(h.start, h.end, "for-machine" if h.value > 0 else "for-human", h.note) for h in e.highlights]
