"""Cutting a text into windows of about one size, and the order in which they are read."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from .patterns import lazy

# Windows are measured in UTF-8 bytes, which follow the number of tokens in any script and need no tokenizer.
BYTES_PER_WORD = 6
_SENTENCE_END = lazy(
    r"""(?x)
    [.!?]["')]?\ (?=["'(]?[\p{Lu}\p{Lo}¿¡]|-\ (?=\p{Cyrillic})\p{Lu})
    | (?:[؟۔।॥]|;(?<=\p{Greek}{3};)(?=\ \p{Lu}))["')]?+\ ?(?=["'(]?\w)
    # Without a space, a straight quotation mark closes if one was opened. A quotation before と goes on.
    | (?:[。！？]|[!?](?<=[\p{Lo}ー].)|\.(?<=[\p{Lo}ー]{2}.)(?=\p{Lo}{2}))[!?]*+
      (?:(?:[」』)]|"(?<=(?:^|[\s:,。!?])"[^"]{1,300}"))++(?![とっ]))?\ ?(?=["(「『《【]?\w)(?!"と)
    """
)
_SPACE = lazy(r"\s(?=\S)")
_LEEWAY = 0.35  # of a window's size
_GOLDEN = (5**0.5 - 1) / 2


def sentence_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in _SENTENCE_END.finditer(text))]


def _nearest(places: Sequence[int], ideal: float, leeway: float) -> int | None:
    after = bisect_left(places, ideal)
    near = (place for place in places[max(after - 1, 0) : after + 1] if abs(place - ideal) <= leeway)
    return min(near, key=lambda place: abs(place - ideal), default=None)


def cut(text: str, words: int) -> list[tuple[int, int]]:
    """Ranges that hold all but the spaces between them. Each starts a sentence if one is near, or else a word."""
    codes = np.frombuffer(text.encode() + b" ", np.uint8)
    before = np.flatnonzero(codes & 0xC0 != 0x80)  # the bytes before each character
    sentences = before[sentence_starts(text)].tolist()
    starts = [0]
    while (count := round((left := int(before[-1] - before[starts[-1]])) / (BYTES_PER_WORD * words))) > 1:
        ideal, leeway = int(before[starts[-1]]) + left / count, _LEEWAY * left / count
        if not (place := _nearest(sentences, ideal, leeway)):
            near = _SPACE.finditer(text, starts[-1], int(before.searchsorted(ideal + leeway)) + 1)
            place = _nearest(before[[space.end() for space in near]].tolist(), ideal, leeway)
        starts.append(int(before.searchsorted(int(place or ideal))))
    ranges = (
        (start, start + len(text[start:end].rstrip()))
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True)
    )
    return [(start, end) for start, end in ranges if end > start]


def spread(count: int) -> list[int]:
    """All the indices, from the middle on, so that however many are taken they lie evenly over the text."""
    steps = (int((0.5 + step * _GOLDEN) % 1 * count) for step in range(3 * count))
    return list(dict.fromkeys([*steps, *range(count)]))
