"""Where the written tokens rank among the model's choices: log-rank and GLTR's buckets."""

import numpy as np

from ..networks.trace import Statistics
from .signal import Features, TokenSignal

BUCKETS = (10, 100, 1000)


def bucket_shares(tokens: Statistics) -> Features:
    shares = np.bincount(np.searchsorted(BUCKETS, tokens["rank"]), minlength=4) / len(tokens)
    return dict(zip(("top_10", "top_100", "top_1000", "beyond"), shares, strict=True))


class Rank(TokenSignal):
    def compute(self, tokens: Statistics) -> Features:
        log_rank = np.log(tokens["rank"]).mean()
        ratio = log_rank / max(-tokens["log_prob"].mean(), 1e-6)
        return {"log_rank": log_rank, "log_rank_ratio": ratio, **bucket_shares(tokens)}
