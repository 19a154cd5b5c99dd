"""Counting and cutting by words."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from itertools import islice

from .patterns import lazy

HAN_AND_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}"
HAN_OR_KANA = lazy(rf"[{HAN_AND_KANA}]")
# In scripts written without spaces, two characters count as a word, with the punctuation around them.
_UNSPACED = rf"{HAN_AND_KANA}\p{{Thai}}\p{{Lao}}\p{{Khmer}}\p{{Myanmar}}"
WORD = lazy(
    rf"[「『《【]?[{_UNSPACED}][{_UNSPACED}ー]?ー?(?:\p{{P}}{{1,4}}(?=[{_UNSPACED}])|[、。」』》】]+)?|[^\s{_UNSPACED}]+"
)
SENTENCE_BREAK = lazy(r"""(?<=[.!?]["')]?) (?=["'(]?\p{Lu})""")
_SURROGATE = lazy(r"\p{Cs}")
_NOT_ALPHANUMERIC = lazy(r"[^\p{L}\p{N}]+")
_PLAIN = re.compile(r"[\t\n\r -~‘’“”–—]*+")
_WIDE_PUNCTUATION = re.compile(r"[^\0-\x7f\w]")
_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))


def is_plain(text: str) -> bool:
    """Whether it has only printable ASCII, curly quotation marks and dashes. Many passes can then be spared."""
    return bool(_PLAIN.fullmatch(text))


def has_any(text: str, signs: Iterable[str]) -> bool:
    """Far quicker than a pattern's search, so it guards those that mostly find nothing."""
    return any(map(text.__contains__, signs))


@cache
def _table(characters: str) -> bytes:
    return bytes(bool(re.match(characters, chr(byte))) for byte in range(256))


def has_run(text: str, characters: str, length: int) -> bool:
    """Such a guard for a run of a class of characters, such as `[^a-z]`. All but ASCII count as question marks."""
    return b"\1" * length in text.encode("ascii", "replace").translate(_table(characters))


def bare_words(text: str) -> list[bytes]:
    """The runs of letters and digits, in lower case and UTF-8."""
    lower = text.lower() if text.isascii() else _WIDE_PUNCTUATION.sub(" ", text.lower())
    return lower.encode().translate(_TO_SPACES).split()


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
