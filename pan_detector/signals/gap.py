"""aida's statistics of the gap between the likeliest token's logit and the written token's."""

import numpy as np

from ..networks.trace import Statistics
from .signal import Features, TokenSignal


class Gap(TokenSignal):
    def compute(self, tokens: Statistics) -> Features:
        gap = tokens["gap"]
        return {
            "mean": gap.mean(),
            "std": gap.std(),
            "min": gap.min(),
            "median": float(np.median(gap)),
            # A soft count, which near-ties in 16-bit models cannot inflate.
            "near_zero": np.exp(-gap / 0.25).mean(),
            "rising": (np.diff(gap) > 0).sum() / max(len(gap) - 1, 1),
        }
