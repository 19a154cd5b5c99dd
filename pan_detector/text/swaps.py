"""Undoing ASCII look-alikes (rnodel, 1ike, 2O2l) with a word list."""

from collections import Counter
from collections.abc import Mapping
from itertools import product

import regex

from .mapped import Edit

# WordPieces with their rank by frequency; a piece that continues a word starts with ##.
Vocabulary = Mapping[str, int]

_WORD = regex.compile(r"(?<![\p{L}\d|])[\p{L}\d|]{1,30}(?![\p{L}\d|])")
_SWAPPED = regex.compile(r"(rn|[lI1|O0])")
_NUMBER = regex.compile(r"([\dlO]+)(st|nd|rd|th|s|k|m|rn|bn|km|kg|am|pm)?")
_IN_NUMBER = regex.compile(r"(?<=\d[.,:/]|[$£€]).|.(?=[.,:/]\d|%)")
_FIXED = {"l": "I", "rn": "m", "ll": "ll", "|": "|"}
_DIGITS = str.maketrans("lO", "10")
_READINGS = {"rn": ("rn", "m"), "l": ("l", "I"), "I": ("I", "l"), "1": ("1", "l"), "|": ("l",), "0": ("0", "O")}
_MOST_READINGS = 256


def _cost(word: str, vocabulary: Vocabulary) -> tuple[int, int]:
    """How unlikely a spelling is: its pieces, with one more for odd case or a digit; then its rarest piece."""
    odd = not (word.isalpha() and (word[1:].islower() or word.isupper() or len(word) == 1))
    rest, mark, ranks = word.lower(), "", []
    while rest:
        size = next((n for n in range(len(rest), 1, -1) if mark + rest[:n] in vocabulary), 1)
        ranks.append(vocabulary.get(mark + rest[:size], len(vocabulary)))
        rest, mark = rest[size:], "##"
    return len(ranks) + odd, max(ranks)


def _best_reading(word: str, vocabulary: Vocabulary, seen: Counter[str]) -> str:
    """`seen` counts the text's own words, which settle names and other words that the vocabulary lacks."""
    if word in _FIXED or word.isdigit():
        return _FIXED.get(word, word)
    if (number := _NUMBER.fullmatch(word)) and (len(number[1]) > 1 or number[2] in ("st", "k")):
        return number[1].translate(_DIGITS) + (number[2] or "").replace("rn", "m")
    parts = _SWAPPED.split(word)
    if 2 ** (len(parts) // 2) > _MOST_READINGS or (_cost(word, vocabulary)[0] == 1 and word[0] != "l"):
        return word

    def unlikeliness(reading: str) -> tuple[float, int]:
        pieces, rarest = _cost(reading, vocabulary)
        if pieces == 1:
            return 0, rarest
        # Among unknown words, rn is more often a disguised m than itself, and a first l is more often itself.
        changes = 0.25 * reading.count("rn") + 1.25 * (word[0] == "l" != reading[0])
        return 2 + pieces + changes - min(seen[reading] - (reading == word), 2), reading != word

    return min(("".join(choice) for choice in product(*(_READINGS.get(p, (p,)) for p in parts))), key=unlikeliness)


def unswap(text: str, vocabulary: Vocabulary, disguised: bool) -> list[Edit]:
    """Edits that undo the swaps. Honest text has odd words too, so it takes several, or a disguise already found."""
    words = list(_WORD.finditer(text))
    seen = Counter(m[0] for m in words)
    readings = {word: _best_reading(word, vocabulary, seen) for word in seen if _SWAPPED.search(word)}
    proof = sum(
        len(new) > 3 and _cost(new, vocabulary)[0] == 1 < _cost(old, vocabulary)[0] for old, new in readings.items()
    )
    if not disguised and proof < max(2, 0.005 * min(len(words), 1000)):
        return []
    edits = []
    for m in words:
        new = readings.get(m[0], m[0])
        if m[0] in ("l", "O") and _IN_NUMBER.match(text, m.start()):
            new = m[0].translate(_DIGITS)
        if new != m[0]:
            edits.append((m.start(), m.end(), new))
    return edits
