"""Binoculars (Hans et al. 2024): an instruct model's surprisal over its cross-entropy under the base model."""

from ..networks.trace import Statistics
from .signal import Features, TokenSignal


class Binoculars(TokenSignal):
    directions = (("ratio", -1),)

    def compute(self, tokens: Statistics) -> Features:
        """Lower is more like a machine."""
        if not tokens.has_base:
            return {}
        return {"ratio": -tokens["log_prob"].mean() / max(tokens["cross_entropy"].mean(), 1e-6)}
