"""Whether a font's codes came out as text. A PDF need not say which letters its shapes stand for."""

import regex

from ..text.language import language

_FEWEST_CHARACTERS = 100
_NO_CHARACTER = regex.compile(r"[\p{Cc}\p{Co}\p{Cn}\ufffd]")
_SYMBOLS = regex.compile(r"([\p{P}\p{S}])\1*")
_ACCENTED = regex.compile(r"[\xa1-\u024f]")
_LATIN_WORD = regex.compile(r"(?<!\p{L})[a-zA-Z]{4,}(?!\p{L})")
_RARE = regex.compile(r"(?i)[jqxz]")
_UNSPEAKABLE = regex.compile(r"(?i)[^aeiouy]{5}|^[^aeiouy]+$")


def is_gibberish(text: str, is_guessed: bool) -> bool:
    """`is_guessed` says that the font names no letters, so that its codes were taken for them."""
    signs = text.replace(" ", "")
    if len(signs) < _FEWEST_CHARACTERS:
        return False
    words = _LATIN_WORD.findall(text)
    unspeakable = sum(bool(_UNSPEAKABLE.search(word)) for word in words)
    symbols = len(_SYMBOLS.findall(signs))
    return (
        len(_NO_CHARACTER.findall(signs)) > 0.06 * len(signs)
        or len(_ACCENTED.findall(signs)) > 0.6 * len(signs)
        or symbols > max(sum(map(str.isalnum, signs)), 50)
        or unspeakable > max(0.25 * len(words), 5)
        or len(_RARE.findall("".join(words))) > max(0.13 * sum(map(len, words)), 20)
        or (is_guessed and (unspeakable > 0.1 * len(words) or not words) and language(text) != "en")
    )
