"""LR-GLTR's features (Wang et al. 2024): four rank buckets, and ten bins of p(token) / p(likeliest token)."""

import numpy as np

from ..networks.trace import Statistics
from .rank import bucket_shares
from .signal import Features, TokenSignal


class Gltr(TokenSignal):
    shows_ranks = True

    def compute(self, tokens: Statistics) -> Features:
        bins = np.histogram(np.exp(-tokens["gap"]), 10, (0, 1))[0] / len(tokens)
        return bucket_shares(tokens) | {f"ratio_{i}": share for i, share in enumerate(bins)}
