"""Counting and cutting by words."""

import hashlib
import re
from collections.abc import Iterable
from itertools import islice

import regex

HAN_AND_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}"
# In scripts written without spaces, two characters count as a word, with the punctuation around them.
_UNSPACED = rf"{HAN_AND_KANA}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}"
WORD = regex.compile(
    rf"[「『《【]?[{_UNSPACED}][{_UNSPACED}ー]?ー?(?:\p{{P}}{{1,4}}(?=[{_UNSPACED}])|[、。」』》】]+)?|[^\s{_UNSPACED}]+"
)
SENTENCE_BREAK = regex.compile(r"""(?<=[.!?]["')]?) (?=["'(]?\p{Lu})""")
_SURROGATE = regex.compile(r"\p{Cs}")
_NOT_ALPHANUMERIC = regex.compile(r"[^\p{L}\p{N}]+")
_UNUSUAL = re.compile(r"[^\t\n\r -~‘’“”–—]")


def is_plain(text: str) -> bool:
    """Whether it has only printable ASCII, curly quotation marks and dashes. Many passes can then be spared."""
    return not _UNUSUAL.search(text)


def has_any(text: str, signs: Iterable[str]) -> bool:
    """Far quicker than a pattern's search, so it guards those that mostly find nothing."""
    return any(map(text.__contains__, signs))


def count_words(text: str) -> int:
    return len(text.split() if is_plain(text) else WORD.findall(text))


def first_words(text: str, count: int) -> str:
    """The text up to the end of its `count`-th word."""
    end = 0
    for word in islice(WORD.finditer(text), count):
        end = word.end()
    return text[:end]


def without_surrogates(text: str) -> str:
    """Lone surrogates cannot be encoded. Each becomes U+FFFD, so positions hold."""
    return _SURROGATE.sub("\ufffd", text)


def letters_and_digits(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).lower()


def digest(text: str) -> str:
    """A 64-bit hash, in hexadecimal."""
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def opening_key(text: str) -> str:
    """The same for copies of a text that differ in layout or were cut at different lengths."""
    return digest(letters_and_digits(text[:1000])[:60])
