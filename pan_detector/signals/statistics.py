"""Signals that are plain statistics of the LMs' token probabilities."""

import numpy as np

from ..networks.trace import Depth, Statistics
from .excerpt import Excerpt
from .signal import Features, Signal

BUCKETS = (10, 100, 1000)


class TokenSignal(Signal):
    """The same statistics under each LM."""

    needs = Depth.STATISTICS

    def compute(self, tokens: Statistics) -> Features:
        raise NotImplementedError

    def of(self, excerpt: Excerpt) -> Features:
        by_lm = excerpt.statistics().items()
        return {f"{lm}/{name}": x for lm, tokens in by_lm for name, x in self.compute(tokens).items()}


class Gap(TokenSignal):
    """aida's statistics of the gap between the likeliest token's logit and the written token's."""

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


def _bucket_shares(tokens: Statistics) -> Features:
    shares = np.bincount(np.searchsorted(BUCKETS, tokens["rank"]), minlength=4) / len(tokens)
    return dict(zip(("top_10", "top_100", "top_1000", "beyond"), shares, strict=True))


class Rank(TokenSignal):
    """Where the written tokens rank among the model's choices: log-rank and GLTR's buckets."""

    def compute(self, tokens: Statistics) -> Features:
        log_rank = np.log(tokens["rank"]).mean()
        ratio = log_rank / max(-tokens["log_prob"].mean(), 1e-6)
        return {"log_rank": log_rank, "log_rank_ratio": ratio, **_bucket_shares(tokens)}


class Gltr(TokenSignal):
    """LR-GLTR's features (Wang et al. 2024): four rank buckets, and ten bins of p(token) / p(likeliest token)."""

    shows_ranks = True

    def compute(self, tokens: Statistics) -> Features:
        bins = np.histogram(np.exp(-tokens["gap"]), 10, (0, 1))[0] / len(tokens)
        return _bucket_shares(tokens) | {f"ratio_{i}": share for i, share in enumerate(bins)}


class Surprisal(TokenSignal):
    """The level, spread and rhythm of surprisal."""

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


def _peak(x: np.ndarray, softness: float) -> float:
    """Between the mean and the maximum."""
    return float(softness * np.log(np.exp(x / softness).mean()))


class Tail(TokenSignal):
    """The unlikely tokens, which sampling with top-k or top-p cuts off, and how evenly the LM's doubt is spread."""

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


class Binoculars(TokenSignal):
    """Binoculars (Hans et al. 2024): an instruct model's surprisal over its cross-entropy under the base model."""

    directions = (("ratio", -1),)

    def compute(self, tokens: Statistics) -> Features:
        """Lower is more like a machine."""
        if not tokens.has_base:
            return {}
        return {"ratio": -tokens["log_prob"].mean() / max(tokens["cross_entropy"].mean(), 1e-6)}


class FastDetectGpt(TokenSignal):
    """Fast-DetectGPT (Bao et al. 2024): how far the text's log-probability lies above that of sampled tokens."""

    directions = (("curvature", 1),)

    def compute(self, tokens: Statistics) -> Features:
        """Tokens are sampled from the base model where there is one, or else from the model itself."""
        mean, variance = ("cross_entropy", "cross_variance") if tokens.has_base else ("entropy", "variance")
        curvature = (tokens["log_prob"] + tokens[mean]).sum() / np.sqrt(max(tokens[variance].sum(), 1e-6))
        return {"curvature": curvature, "per_token": curvature / np.sqrt(len(tokens))}
