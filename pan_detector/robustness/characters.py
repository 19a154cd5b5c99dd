"""Attacks on characters and white space. Each takes a text and a random generator; rates are PAN's and RAID's."""

import re
from collections.abc import Callable
from random import Random

from ..text.twins import confusables

# Cyrillic and Greek letters that most fonts draw exactly like the Latin ones.
_TWINS = {
    **dict(zip("aceiopxy", "\u0430\u0441\u0435\u0456\u043e\u0440\u0445\u0443", strict=True)),
    **dict(zip("CX", "\u0421\u0425", strict=True)),
    **dict(zip("NZ", "\u039d\u0396", strict=True)),
    **{
        latin: cyrillic + greek
        for latin, cyrillic, greek in zip(
            "ABEHIKMOPT",
            "\u0410\u0412\u0415\u041d\u0406\u041a\u041c\u041e\u0420\u0422",
            "\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039f\u03a1\u03a4",
            strict=True,
        )
    },
}


def sometimes(pattern: str, rate: float, change: Callable[[str], str], text: str, rng: Random) -> str:
    """Change each match with the chance `rate`."""
    return re.sub(pattern, lambda found: change(found[0]) if rng.random() < rate else found[0], text)


def unicode_disguise(text: str, rng: Random) -> str:
    """PAN 2024's: each character, with chance 0.15, becomes one of its UTS #39 confusables."""
    return sometimes(".", 0.15, lambda char: rng.choice(confusables().get(char, [char])), text, rng)


def homoglyphs(text: str, rng: Random) -> str:
    return "".join(rng.choice(_TWINS.get(char, char)) for char in text)


def zero_width(text: str, rng: Random) -> str:
    return "\u200b".join(text)


def digits(text: str, rng: Random) -> str:
    return sometimes("[0-9]", 0.5, lambda digit: str((int(digit) + rng.randint(1, 9)) % 10), text, rng)


def paragraphs(text: str, rng: Random) -> str:
    return sometimes(r"(?<=[.!?]) (?=\S)", 0.5, lambda _: "\n\n", text, rng)


def spaces(text: str, rng: Random) -> str:
    return sometimes(" ", 0.2, lambda _: "  ", text, rng)


def case(text: str, rng: Random) -> str:
    return sometimes(r"(?<!\S)[^\W\d_]", 0.05, str.swapcase, text, rng)
