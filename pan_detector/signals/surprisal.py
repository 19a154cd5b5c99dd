"""The level, spread and rhythm of surprisal."""

import numpy as np

from ..networks.trace import Statistics
from .signal import Features, TokenSignal


class Surprisal(TokenSignal):
    def compute(self, tokens: Statistics) -> Features:
        surprisal = -tokens["log_prob"]
        z = (surprisal - surprisal.mean()) / max(surprisal.std(), 1e-6)
        # In its own standard deviations: a typo is a large excess where the model was sure.
        excess = (surprisal - tokens["entropy"]) / np.sqrt(tokens["variance"] + 0.25)
        return {
            "mean": surprisal.mean(),
            "std": surprisal.std(),
            "skew": (z**3).mean(),
            "autocorrelation": (z[1:] * z[:-1]).sum() / len(z),
            "entropy": tokens["entropy"].mean(),
            "excess_mean": excess.mean(),
            "excess_std": excess.std(),
            "excess_tail": np.tanh(np.maximum(excess - 2, 0)).mean(),
        }
