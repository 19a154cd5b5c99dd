"""Joining the words that were broken at the end of a line."""

import math
import re
from collections import Counter
from collections.abc import Callable

from .mapped import Edit
from .patterns import lazy
from .vocabulary import Vocabulary, ranks
from .words import HAN_AND_KANA, is_plain

_BREAK = lazy(r"(?<=[\p{L}\d])(?:[-‐‑–](?:[^\S\r\n]*[\r\n\f][\s>]*| )| -[^\S\r\n]*[\r\n\f]\s*)(?=([\p{L}\d]{1,30}))")
_OPEN_HYPHEN = re.compile(r"[-‐‑–]\s")
_LAST_WORD = lazy(r"(?r)[\p{L}\d]{1,30}")
_WORD = lazy(r"[\p{L}\d]+")
_COMPOUND = lazy(r"(?<![\p{L}\d])[\p{L}\d]{1,30}-[\p{L}\d]{1,30}")
_UNSPACED_BREAK = lazy(rf"(?<=[{HAN_AND_KANA}，、,])\r?\n(?=[{HAN_AND_KANA}])")
_AFTER_OPEN_HYPHEN = frozenset(["and", "or", "to", "und", "oder"])  # as in "pre- and post-war"
_PREFIXES = frozenset(["self", "well", "half", "quasi"])  # nearly always with a hyphen
_FEWEST_BREAKS_IN_A_LINE = 3


def _is_compound(first: str, second: str, vocabulary: Vocabulary) -> bool:
    """Whether two parts that make no known word are likelier two words than one."""
    if first in _PREFIXES:
        return True
    if second not in vocabulary:
        apart = len(ranks(first, vocabulary)) + len(ranks(second, vocabulary))
        return first in vocabulary and len(second) > 6 and len(ranks(first + second, vocabulary)) > apart
    is_ending = vocabulary.get("##" + second, math.inf) < vocabulary[second]
    return not is_ending and (first in vocabulary or len(second) > 4)


def unbreak(text: str, vocabulary: Vocabulary, is_soft: Callable[[int], bool]) -> list[Edit]:
    """Edits that join the parts. The text's own spelling elsewhere, or else the vocabulary, says if a hyphen stays.

    `is_soft` says whether the hyphen at a position was written as a soft one.
    """
    edits: list[Edit] = [] if is_plain(text) else [(*m.span(), "") for m in _UNSPACED_BREAK.finditer(text)]
    breaks = list(_BREAK.finditer(text)) if _OPEN_HYPHEN.search(text) else []
    if not breaks:
        return edits
    words, compounds = (Counter(_WORD.findall(text.lower())), Counter(_COMPOUND.findall(text.lower(), overlapped=True)))
    in_a_line: list[Edit] = []
    proof = 0
    for found in breaks:
        start, end = found.span()
        before = _LAST_WORD.match(text, max(start - 30, 0), start)
        head, tail = before[0] if before else "", found[1]
        first, second = head.lower(), tail.lower()
        is_word = first + second in vocabulary or first + second in words
        is_broken = is_word and not (first in vocabulary and second in vocabulary)
        if (second in _AFTER_OPEN_HYPHEN and not is_word) or (text[start] == " " and not is_broken):
            continue
        is_of_one_case = (head + tail).isalpha() and (not tail[0].isupper() or (head + tail).isupper())
        if text[start] == "–" or not is_of_one_case or compounds[f"{first}-{second}"] > words[first + second]:
            new = "-"
        else:
            new = "-" if not is_word and not is_soft(start) and _is_compound(first, second, vocabulary) else ""
        if found[0][1:] == " ":  # the lines were joined already, unless this is someone's way to write a dash
            proof += is_broken and not new
            in_a_line.append((start + len(new), end, ""))
        else:
            edits.append((start + len(new), end, ""))
    return sorted(edits + in_a_line if proof >= max(_FEWEST_BREAKS_IN_A_LINE, len(in_a_line) / 4) else edits)
