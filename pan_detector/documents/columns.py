"""Lines in the order of reading, from words that are placed on a page in any order."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, starmap
from statistics import median

_SPACE, _GUTTER, _NEAR, _TAB, _WIDEST_SPACE = 0.12, 0.3, 0.7, 1.5, 4  # gaps, in line heights
_FEWEST_LINES = 3
_MOST_CUTS = 30  # within each other


@dataclass(frozen=True)
class Word:
    """Lengths are in points, from the top left corner. `down` is the baseline."""

    text: str
    left: float
    right: float
    down: float
    height: float


@dataclass(frozen=True)
class Phrase(Word):
    """Words that follow each other with no wide gap."""

    first_word: float


def are_near(a: Word, b: Word) -> bool:
    height = max(a.height, b.height)
    return abs(a.down - b.down) < height / 2 and max(b.left - a.right, a.left - b.right) < _NEAR * height


def _joined(words: list[Word], text: str) -> Phrase:
    middle = sorted(words, key=lambda word: word.height)[len(words) // 2]
    left, right = min(word.left for word in words), max(word.right for word in words)
    first = words[0].first_word if isinstance(words[0], Phrase) else words[0].right - words[0].left
    return Phrase(text, left, right, middle.down, middle.height, first)


def _stretched_space(a: Word, b: Word) -> float:
    """The gap between two words, if a justified line could have it."""
    is_in_line = abs(a.down - b.down) < 1 and 0 < b.left - a.right < _WIDEST_SPACE * a.height
    return b.left - a.right if is_in_line and (a.text[0].isalpha() or b.text[0].isalpha()) else math.nan


def _phrases(words: list[Word]) -> Iterator[Phrase]:
    """A justified line's gaps may be wide, but they are equal."""
    gaps = [math.nan, *starmap(_stretched_space, pairwise(words)), math.nan]
    start = 0
    for end, (a, b) in enumerate(pairwise([*words, None]), 1):
        if not (b and a and (are_near(a, b) or any(abs(gaps[end] - gaps[end + i]) < 0.5 for i in (-1, 1)))):
            yield _joined(words[start:end], " ".join(word.text for word in words[start:end]))
            start = end


def _rows(phrases: list[Phrase]) -> Iterator[Phrase]:
    """A wide gap in a line becomes a tab."""
    rows: list[list[Word]] = []
    for phrase in phrases:
        if not rows or abs(phrase.down - rows[-1][0].down) > 0.5 * min(phrase.height, rows[-1][0].height) + 1:
            rows.append([])
        rows[-1].append(phrase)
    for row in rows:
        row.sort(key=lambda phrase: phrase.left)
        text = row[0].text
        for a, b in pairwise(row):
            gap = (b.left - a.right) / max(a.height, 1)
            text += ("\t" if gap > _TAB else "" if abs(gap) < _SPACE else " ") + b.text
        yield _joined(row, text)


def _is_running_text(side: list[Phrase]) -> bool:
    """Unlike a table's entries, its lines are long, or go on from each other."""
    length = median(len(phrase.text) for phrase in side)
    going_on = sum(phrase.text[0].isalpha() and not phrase.text[0].isupper() for phrase in side)
    return length >= 45 or (length >= 18 and going_on >= max(len(side) / 3, 2))


def _are_columns(left: list[Phrase], right: list[Phrase]) -> bool:
    """Bullets and the numbers of lines or pages are no column."""
    for side in left, right:
        if 2 * sum(sum(map(str.isalpha, phrase.text)) > 3 for phrase in side) <= len(side):
            return False
    height = left[0].height
    are_beside = left[0].down < right[-1].down + height / 2 and right[0].down < left[-1].down + height / 2
    return are_beside and (_is_running_text(left) or _is_running_text(right))


def _cuts(phrases: list[Phrase]) -> Iterator[tuple[list[Phrase], ...]]:
    """What lies above, left of, right of and below each gutter."""
    starts = Counter(round(phrase.left / 3) for phrase in phrases)
    for start, count in starts.most_common(12):
        if count + starts[start + 1] < _FEWEST_LINES:
            continue
        edge = min(phrase.left for phrase in phrases if round(phrase.left / 3) == start) - 1
        across = {round(p.down) for p in phrases if p.left < edge and p.right > edge + 1 - _GUTTER * p.height}
        end = 0
        for is_across, group in groupby(phrases, key=lambda phrase: round(phrase.down) in across):
            band = list(group)
            end += len(band)
            left, right = [p for p in band if p.left < edge], [p for p in band if p.left >= edge]
            if not is_across and len(band) >= _FEWEST_LINES and _are_columns(left, right):
                yield phrases[: end - len(band)], left, right, phrases[end:]


def _ordered(phrases: list[Phrase], depth: int = 0) -> Iterator[Phrase]:
    cuts = _cuts(phrases) if depth < _MOST_CUTS else ()
    if cut := max(cuts, key=lambda cut: min(len(cut[1]), len(cut[2])), default=None):
        for part in cut:
            yield from _ordered(part, depth + 1)
    else:
        yield from _rows(phrases)


def lines(words: list[Word]) -> list[Phrase]:
    """Each column from top to bottom. The rows of a table of data stay whole."""
    return list(_ordered(sorted(_phrases(words), key=lambda phrase: phrase.down)))
