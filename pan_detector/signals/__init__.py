"""Signals: a text's traces or words in, named numbers out. A feature's name starts with its signal's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from . import binoculars, fast_detectgpt, gap, rank, style, surprisal
from .reading import Features, Reading


@dataclass(frozen=True)
class Signal:
    """`compute` is None for a learned signal, whose fitted part in the model folder does the work."""

    compute: Callable[[Reading], Features] | None
    needs_traces: bool


SIGNALS = {
    "gap": Signal(gap.compute, True),
    "style": Signal(style.compute, False),
    "binoculars": Signal(binoculars.compute, True),
    "fast-detectgpt": Signal(fast_detectgpt.compute, True),
    "rank": Signal(rank.compute, True),
    "surprisal": Signal(surprisal.compute, True),
    "exagpt": Signal(None, False),
    "probe": Signal(None, True),
    "ngrams": Signal(None, False),
}


def signal_of(feature: str) -> str:
    return feature.partition("/")[0]


def named(signal: str, features: Features) -> Features:
    return {f"{signal}/{name}": float(value) for name, value in features.items()}


def fixed_features(reading: Reading, signals: Iterable[str]) -> Features:
    """The features of those signals that need no fitting."""
    features: Features = {}
    for signal in signals:
        if compute := SIGNALS[signal].compute:
            features |= named(signal, compute(reading))
    return features
