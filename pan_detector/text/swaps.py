"""Undoing ASCII look-alikes (rnodel, 1ike, 2O2l) with a word list."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product

from .mapped import Edit
from .patterns import lazy
from .vocabulary import ranks

_WORD = lazy(r"(?<![\p{L}\d|])[\p{L}\d|]{1,30}(?![\p{L}\d|])")
_SWAPPED = lazy(r"(rn|[lI1|O0])")
_MAY_BE_SWAPPED = re.compile(r"rn|I|1|0|\||l(?<![a-z]l)")  # after a small letter, l cannot stand for I
_NUMBER = lazy(r"([\dlO]+)(st|nd|rd|th|s|k|m|rn|bn|km|kg|am|pm)?")
_IN_NUMBER = lazy(r"(?<=\d[.,:/]|[$£€]).|.(?=[.,:/]\d|%)")
_FIXED = {"l": "I", "rn": "m", "ll": "ll", "|": "|"}
_DIGITS = str.maketrans("lO", "10")
_READINGS = {"rn": ("rn", "m"), "l": ("l", "I"), "I": ("I", "l"), "1": ("1", "l"), "|": ("l",), "0": ("0", "O")}
_MOST_READINGS = 256
_FEWEST_SWAPS = 2


def _is_odd(word: str) -> bool:
    return not (word.isalpha() and (word[1:].islower() or word.isupper() or len(word) == 1))


def _cost(word: str, vocabulary: Mapping[str, int]) -> tuple[int, int]:
    """How unlikely a spelling is: its pieces, with one more for odd case or a digit; then its rarest piece."""
    pieces = ranks(word, vocabulary)
    return len(pieces) + _is_odd(word), max(pieces)


def _is_known(word: str, vocabulary: Mapping[str, int]) -> bool:
    return (word.lower() in vocabulary or len(word.lower()) == 1) and not _is_odd(word)


def _readings(word: str) -> Iterator[str]:
    """Every spelling that the word may stand for; only itself if there are too many."""
    parts = _SWAPPED.split(word)
    if 2 ** (len(parts) // 2) > _MOST_READINGS:
        return iter([word])
    return map("".join, product(*(_READINGS.get(part, (part,)) for part in parts)))


def _best_reading(word: str, vocabulary: Mapping[str, int], seen: Counter[str]) -> str:
    """`seen` counts the text's own words, which settle names and other words that the vocabulary lacks."""
    if word in _FIXED or word.isdigit():
        return _FIXED.get(word, word)
    if (number := _NUMBER.fullmatch(word)) and (len(number[1]) > 1 or number[2] in ("st", "k")):
        return number[1].translate(_DIGITS) + (number[2] or "").replace("rn", "m")
    if _is_known(word, vocabulary) and word[0] != "l":
        return word

    def unlikeliness(reading: str) -> tuple[float, int]:
        pieces, rarest = _cost(reading, vocabulary)
        if pieces == 1:
            return 0, rarest
        # Among unknown words, rn is more often a disguised m than itself, and a first l is more often itself.
        changes = 0.25 * reading.count("rn") + 1.25 * (word[0] == "l" != reading[0])
        return 2 + pieces + changes - min(seen[reading] - (reading == word), 2), reading != word

    return min(_readings(word), key=unlikeliness)


def _is_telling(reading: str, vocabulary: Mapping[str, int]) -> bool:
    return len(reading) > 3 and _is_known(reading, vocabulary)


def _suspects(text: str, vocabulary: Mapping[str, int]) -> list[str]:
    """The unknown words that may be known ones of some length, with a swap."""
    unusual = " ".join(filter(_MAY_BE_SWAPPED.search, set(text.split())))
    words = (word for word in set(_WORD.findall(unusual)) if len(word) > 3 and not _is_known(word, vocabulary))
    return [word for word in words if any(_is_telling(reading, vocabulary) for reading in _readings(word))]


def unswap(text: str, vocabulary: Mapping[str, int], disguised: bool) -> list[Edit]:
    """Edits that undo the swaps. Honest text has odd words too, so it takes several, or a disguise already found."""
    if len(suspects := _suspects(text, vocabulary)) < _FEWEST_SWAPS and not disguised:
        return []
    seen = Counter(_WORD.findall(text))
    proven = sum(_is_telling(_best_reading(word, vocabulary, seen), vocabulary) for word in suspects)
    if proven < max(_FEWEST_SWAPS, 0.005 * min(seen.total(), 1000)) and not disguised:
        return []
    readings = {word: _best_reading(word, vocabulary, seen) for word in seen if _SWAPPED.search(word)}
    edits = []
    for m in _WORD.finditer(text):
        new = readings.get(m[0], m[0])
        if m[0] in ("l", "O") and _IN_NUMBER.match(text, m.start()):
            new = m[0].translate(_DIGITS)
        if new != m[0]:
            edits.append((m.start(), m.end(), new))
    return edits
