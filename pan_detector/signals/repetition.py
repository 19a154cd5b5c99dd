"""How often a text repeats its own words and phrases. Recent models do so less than people."""

from .excerpt import Excerpt
from .signal import Features, Signal


class Repetition(Signal):
    def of(self, excerpt: Excerpt) -> Features:
        words = excerpt.text.lower().split()
        runs = {n: [tuple(words[i : i + n]) for i in range(max(len(words) - n, 0) + 1)] for n in (1, 2, 3)}
        return {f"{n}-grams": 1 - len(set(own)) / len(own) for n, own in runs.items()}
