"""The unlikely tokens, which sampling with top-k or top-p cuts off, and how evenly the LM's doubt is spread."""

import numpy as np

from ..networks.trace import Statistics
from .signal import Features, TokenSignal


def _peak(x: np.ndarray, softness: float) -> float:
    """Between the mean and the maximum."""
    return float(softness * np.log(np.exp(x / softness).mean()))


class Tail(TokenSignal):
    directions = (("", -1),)

    def compute(self, tokens: Statistics) -> Features:
        """An instruct model adds nothing here."""
        if tokens.has_base:
            return {}
        surprisal, entropy = -tokens["log_prob"], tokens["entropy"]
        excess = surprisal - entropy
        return {
            "open_excess": float(np.average(excess, weights=entropy**2 + 1e-9)),  # where many tokens could come next
            "sure_excess": float(np.average(excess, weights=np.exp(-entropy))),
            "peak_surprisal": _peak(surprisal, 3),
            "peak_excess": _peak(excess, 2.5),
            "rare": np.sqrt((tokens["rank"] > 300).mean()),
            "entropy_std": entropy.std(),
        }
