"""Where the written tokens rank among the model's choices: log-rank and GLTR's buckets."""

import numpy as np

from ..lm.trace import Trace
from .reading import Features, Reading

BUCKETS = (10, 100, 1000)


def _statistics(trace: Trace) -> Features:
    rank = trace["rank"]
    shares = np.bincount(np.searchsorted(BUCKETS, rank), minlength=4) / len(rank)
    log_rank = np.log(rank).mean()
    return {
        "log_rank": log_rank,
        "log_rank_ratio": log_rank / max(-trace["log_prob"].mean(), 1e-6),
        **dict(zip(("top_10", "top_100", "top_1000", "beyond"), shares, strict=True)),
    }


def compute(reading: Reading) -> Features:
    return reading.per_lm(_statistics)
