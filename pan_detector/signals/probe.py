"""A linear probe on the LMs' hidden states: for each kind of machine text, its log-odds against human.

Its inputs are the mean states, and then the *contrast*: the same mean, with the states of content words negated. So
grammar and content get weights of their own.
"""

from collections.abc import Sequence

import numpy as np

from ..networks.trace import Depth, Window
from .excerpt import Excerpt
from .linear import LinearSignal
from .token_classes import is_grammar


def _lms(window: Window) -> list[str]:
    return [lm for lm, trace in sorted(window.traces.items()) if trace.states.size]


def _signs(window: Window, lm: str) -> np.ndarray:
    """[2, tokens]: each token's sign in the mean and in the contrast."""
    contrast = np.where(is_grammar(window, lm), 1, -1)
    return np.stack([np.ones_like(contrast), contrast]).astype(np.float32)


def _sums(window: Window, lm: str) -> np.ndarray:
    if ("sums", lm) not in window.notes:
        window.notes["sums", lm] = _signs(window, lm) @ window.traces[lm].floats()
    return np.asarray(window.notes["sums", lm])


def _pooled(windows: Sequence[Window]) -> np.ndarray:
    means = (
        np.sum([_sums(window, lm) for window in windows], 0) / sum(len(window.traces[lm]) for window in windows)
        for lm in _lms(windows[0])
    )
    return np.hstack(list(means)).ravel()


class Probe(LinearSignal):
    needs = Depth.STATES
    file = "probe.safetensors"

    @staticmethod
    def vectors(excerpts: Sequence[Excerpt]) -> np.ndarray:
        return np.stack([_pooled(excerpt.windows) for excerpt in excerpts])

    @staticmethod
    def vectors_within(window: Window, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        traces = ((_signs(window, lm), window.traces[lm]) for lm in _lms(window))
        means = [(trace.averaging(starts, ends)[:, None] * signs) @ trace.floats() for signs, trace in traces]
        return np.concatenate(means, -1).reshape(len(starts), -1)

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """A probe from a release before 0.5.0 has weights for the mean states alone."""
        return super().__call__(vectors[:, : len(self.weights)])
