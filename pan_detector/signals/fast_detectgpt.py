"""Fast-DetectGPT (Bao et al. 2024): how far the text's log-probability lies above that of sampled tokens."""

import numpy as np

from ..networks.trace import Statistics
from .signal import Features, TokenSignal


class FastDetectGpt(TokenSignal):
    directions = (("curvature", 1),)

    def compute(self, tokens: Statistics) -> Features:
        """Tokens are sampled from the base model where there is one, or else from the model itself."""
        mean, variance = ("cross_entropy", "cross_variance") if tokens.has_base else ("entropy", "variance")
        curvature = (tokens["log_prob"] + tokens[mean]).sum() / np.sqrt(max(tokens[variance].sum(), 1e-6))
        return {"curvature": curvature, "per_token": curvature / np.sqrt(len(tokens))}
