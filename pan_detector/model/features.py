"""The one way from excerpts to features, for scoring, evidence and training alike."""

from collections.abc import Mapping, Sequence

from ..networks.reader import Reader
from ..networks.trace import Depth
from ..signals.excerpt import Excerpt
from ..signals.signal import Features, Signal


def signal_of(feature: str) -> str:
    return feature.partition("/")[0]


def measure(excerpts: Sequence[Excerpt], signals: Mapping[str, Signal], reader: Reader) -> list[Features]:
    """Read the excerpts as deep as the signals need, and name each feature after its signal."""
    needs = {signal.needs for signal in signals.values()}
    if Depth.STATISTICS in needs:
        reader.read([window for excerpt in excerpts for window in excerpt.full_windows], Depth.STATISTICS)
    if Depth.STATES in needs:
        reader.read([window for excerpt in excerpts for window in excerpt.windows], Depth.STATES)
    found: list[Features] = [{} for _ in excerpts]
    for name, signal in signals.items() if excerpts else ():
        for features, own in zip(found, signal.measure(excerpts), strict=True):
            features |= {f"{name}/{key}": float(value) for key, value in own.items()}
    return found


def mean(parts: Sequence[tuple[Features, int]]) -> Features:
    """Each part of a text weighs as much as its words."""
    words = sum(count for _, count in parts)
    return {name: sum(part[name] * (count / words) for part, count in parts) for name in parts[0][0]}
