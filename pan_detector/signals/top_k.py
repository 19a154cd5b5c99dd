"""Whether each token was drawn from the k likeliest, as samplers for base models do unless told otherwise."""

import numpy as np

from ..networks.trace import Depth, Statistics, Trace
from .excerpt import Excerpt
from .signal import Features, Signal

_RANK, _LEAK = 100, 0.03  # the generator ranks tokens otherwise than this LM does, so the cut is soft and leaks
_CONTEXT = 10  # a token with this many before it in its window counts half


def _human_level(entropy: np.ndarray) -> np.ndarray:
    """The mean of `passes` below for human tokens, as fitted on the open corpus with SmolLM2-135M."""
    return np.asarray(-0.03 - 0.65 * np.logaddexp(0, entropy - 5))


def _evidence(traces: list[Trace]) -> float:
    """In proportion to a z-score, so that it grows with the tokens read."""
    tokens = Statistics(np.concatenate([trace.statistics for trace in traces]))
    places = np.concatenate([np.arange(len(trace)) for trace in traces])
    weights, passes = places / (places + _CONTEXT), np.log(_LEAK + 1 / (1 + (tokens["rank"] / _RANK) ** 2))
    return float(weights @ (passes - _human_level(tokens["entropy"])) / np.sqrt(max(weights.sum(), 1)))


class TopK(Signal):
    needs = Depth.STATISTICS
    directions = (("", 1),)

    def of(self, excerpt: Excerpt) -> Features:
        return {f"{lm}/evidence": _evidence([w.traces[lm] for w in excerpt.full_windows]) for lm in excerpt.base_lms()}
