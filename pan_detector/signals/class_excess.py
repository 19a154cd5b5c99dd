"""How much more each class of token surprises the base LM than it expected."""

import numpy as np

from ..networks.trace import Depth, Statistics
from .excerpt import Excerpt
from .signal import Features, Signal
from .token_classes import CLASSES, classes

_PRIOR_TOKENS = 3  # of no excess, so that a class with few tokens stays near 0


def _by_class(excerpt: Excerpt, lm: str) -> Features:
    """Surprisal less entropy, as a bounded z-score, so that no one token decides."""
    tokens = Statistics(np.concatenate([window.traces[lm].statistics[1:] for window in excerpt.full_windows]))
    excess = np.tanh((-tokens["log_prob"] - tokens["entropy"]) / np.sqrt(tokens["variance"] + 1))
    found = np.concatenate([classes(window, lm) for window in excerpt.full_windows])
    return {name: excess[found == name].sum() / ((found == name).sum() + _PRIOR_TOKENS) for name in CLASSES}


class ClassExcess(Signal):
    needs = Depth.STATISTICS

    def of(self, excerpt: Excerpt) -> Features:
        return {f"{lm}/{name}": x for lm in excerpt.base_lms() for name, x in _by_class(excerpt, lm).items()}
