"""UTS #39 confusables, as look-up tables."""

import json
import unicodedata
from functools import cache
from importlib.resources import files

from .patterns import lazy

_SCRIPTS = {
    "latin": lazy(r"\p{Latin}"),
    "cyrillic": lazy(r"\p{Cyrillic}"),
    "greek": lazy(r"\p{Greek}"),
    "common": lazy(r"[\p{Common}\p{Inherited}]"),
}
# Letters of everyday alphabets, which look-alikes are folded back to.
_ALPHABETS = {
    "cyrillic": "абвгдежзийклмнопрстуфхцчшщъыьэюяАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯіјѕЈЅ",
    "greek": "αβγδεζηθικλμνξοπρστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
}


@cache
def confusables() -> dict[str, list[str]]:
    """Each string's look-alikes. A prototype lists its whole class; any other member lists the prototype."""
    table = json.loads((files("confusable_homoglyphs") / "confusables.json").read_text("utf-8"))
    # The package wraps right-to-left characters in U+200E.
    return {key.strip("\u200e"): [twin["c"].strip("\u200e") for twin in twins] for key, twins in table.items()}


@cache
def script(char: str) -> str:
    """latin, cyrillic, greek, common (digits, punctuation, symbols) or other."""
    return next((name for name, pattern in _SCRIPTS.items() if pattern.match(char)), "other")


@cache
def to_ascii() -> dict[str, str]:
    """The ASCII that a character imitates. UTS #39 writes I, l and 1 all as l, and 0 as O."""
    table = {"ー": "—", "₤": "£"}
    for char, twins in confusables().items():
        if len(char) == 1 and not char.isascii() and not char.isspace() and char not in "æÆœŒ":
            plain = next((twin for twin in twins if twin.isascii() and twin.strip()), None)
            if plain:
                table[char] = {"rn": "m", "''": '"'}.get(plain, plain)
    for char in [char for char, plain in table.items() if len(plain) > 1 and char.isalpha()]:
        if not unicodedata.normalize("NFKC", char).isascii():
            del table[char]  # such as Cyrillic Ю for lO: a real letter far more often than a disguise
    return table


@cache
def to_alphabet(name: str) -> dict[str, str]:
    """The Cyrillic or Greek letter that a character of another script imitates."""
    table: dict[str, str] = {}
    for letter in _ALPHABETS[name]:
        near = confusables().get(letter, [])
        for twin in (*near, *(far for between in near for far in confusables().get(between, []))):
            if len(twin) == 1 and script(twin) != name and (twin.isalnum() or not twin.isascii()):
                table.setdefault(twin, letter)
    return table
