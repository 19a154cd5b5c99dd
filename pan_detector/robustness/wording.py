"""Attacks on English words, from the model-written lists in wordlists.yml. Rates are RAID's."""

import re
from functools import cache
from importlib.resources import files
from random import Random

import yaml

from .characters import sometimes


@cache
def _table(name: str) -> dict[str, list[str]]:
    """Each entry of a list is `word:replacement/replacement`."""
    entries = yaml.safe_load((files(__package__) / "wordlists.yml").read_bytes())[name].split()
    return {
        word: others.replace("_", " ").split("/") for word, _, others in (entry.partition(":") for entry in entries)
    }


def _replace(name: str, rate: float, text: str, rng: Random) -> str:
    def change(word: str) -> str:
        if word.lower() not in _table(name):
            return word
        new = rng.choice(_table(name)[word.lower()])
        return new.upper() if word.isupper() else new.capitalize() if word[0].isupper() else new

    return sometimes(r"\b[A-Za-z]+\b", rate, change, text, rng)


def spelling(text: str, rng: Random) -> str:
    """American to British."""
    text = re.sub(r"\b(\w{3,}[^\Wsea]i|\w{2,}asi|\w+ly)z(e[sdr]?|ing|ations?(?:al)?)\b", r"\1s\2", text)
    return _replace("british", 1.0, text, rng)


def synonyms(text: str, rng: Random) -> str:
    return _replace("synonyms", 0.5, text, rng)


def misspellings(text: str, rng: Random) -> str:
    return _replace("misspellings", 0.2, text, rng)


def articles(text: str, rng: Random) -> str:
    return sometimes(r"(?i)(?<!\S)(?:an?|the) ", 0.5, lambda _: "", text, rng)
