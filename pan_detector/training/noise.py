"""Typos and swapped words. Both classes get them in training, so that they are no evidence either way."""

import random
import string

_RATES = (0.03, 0.08, 0.15)  # of a text's words


def _typo(word: str, rng: random.Random) -> str:
    """A letter is dropped, doubled, replaced or swapped with the next."""
    at = rng.randrange(1, len(word) - 1)
    letter, following = word[at], word[at + 1]
    other = rng.choice(string.ascii_lowercase)
    if rng.random() < 0.75:
        return word[:at] + rng.choice(["", letter * 2, other]) + word[at + 1 :]
    return word[:at] + following + letter + word[at + 2 :]


def with_slips(text: str, rng: random.Random) -> str:
    words, rate, swaps = text.split(" "), rng.choice(_RATES), rng.choice((0, 0.5, 1))
    for i in range(len(words) - 1):
        if rng.random() < rate:
            if rng.random() < swaps:
                words[i], words[i + 1] = words[i + 1], words[i]
            elif len(words[i]) > 3:
                words[i] = _typo(words[i], rng)
    return " ".join(words)
