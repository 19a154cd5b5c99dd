"""Cutting a text into the spans that maximise ExaGPT's Equation 5."""

import numpy as np

from ..system.jit import jit


def _standardised(values: np.ndarray) -> np.ndarray:
    return np.asarray((values - values.mean()) / max(float(values.std()), 1e-9))


def span_scores(lengths: np.ndarray, reliability: np.ndarray, alpha: float) -> np.ndarray:
    """αL + (1 - α)R, with L and R as z-scores among the spans of this one text."""
    return np.asarray(alpha * _standardised(lengths) + (1 - alpha) * _standardised(reliability.astype(float)))


@jit
def _best_sum(starts: np.ndarray, lengths: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """The tiling with the largest total gain. Spans come ordered by start."""
    tokens = starts[-1] + 1
    best = np.full(tokens + 1, -1e300)
    best[0] = 0.0
    last = np.zeros(tokens + 1, np.int64)
    for span in range(len(starts)):
        end = starts[span] + lengths[span]
        if best[starts[span]] + gains[span] > best[end]:
            best[end] = best[starts[span]] + gains[span]
            last[end] = span
    chosen = []
    while tokens:
        chosen.append(last[tokens])
        tokens = starts[last[tokens]]
    return np.array(chosen[::-1])


def segment(starts: np.ndarray, lengths: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The indices, in text order, of the tiling with the highest mean score.

    The paper's running mean can miss that tiling. Dinkelbach's iteration cannot: subtract the best mean so far from
    every score and maximise the sum, until the mean stops rising.
    """
    chosen = _best_sum(starts, lengths, scores)
    while True:
        mean = scores[chosen].mean()
        better = _best_sum(starts, lengths, scores - mean)
        if scores[better].mean() <= mean + 1e-12:
            return chosen
        chosen = better
