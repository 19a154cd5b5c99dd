"""Sorting a window's tokens by their part in a sentence. The classes are part of the model format."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex

from ..networks.trace import Window

CLASSES = ("mark", "number", "word_piece", "opening", "function_word", "name", "content_word")
_FUNCTION_WORDS = frozenset(
    """a about all also an and are as at be because been but by can could did do does for from had has have he her
    him his how i if in into is it its may me more my no not of on or our she should so some such than that the
    their them then there these they this those to us was we were what when which while who will with would you
    your""".split()  # noqa: SIM905
)
_WORD, _NUMBER = regex.compile(r"[\p{L}\p{N}]"), regex.compile(r"\p{N}")
_SENTENCE_END = regex.compile(r"""[.!?]["')]?$""")


def tokens(window: Window, lm: str) -> list[str]:
    return [window.text[start:end] for start, end in pairwise([0, *window.traces[lm].ends.tolist()])]


@lru_cache(1 << 16)
def _is_grammar(token: str) -> bool:
    return token.strip().lower() in _FUNCTION_WORDS or not _WORD.search(token)


def _class_of(before: str, token: str) -> str:
    if not _WORD.search(token):
        return "mark"
    if _NUMBER.search(token):
        return "number"
    if before[-1:].isalpha() and not token.startswith(" "):
        return "word_piece"
    if _SENTENCE_END.search(before):
        return "opening"
    if _is_grammar(token):
        return "function_word"
    return "name" if token.strip()[0].isupper() else "content_word"


def classes(window: Window, lm: str) -> np.ndarray:
    """One of CLASSES for each token that has a token before it."""
    return np.array([_class_of(*pair) for pair in pairwise(tokens(window, lm))], str)


def is_grammar(window: Window, lm: str) -> np.ndarray:
    """For each token, whether it is a mark or an English function word. Those say little about the topic."""
    return np.array([_is_grammar(token) for token in tokens(window, lm)], bool)
