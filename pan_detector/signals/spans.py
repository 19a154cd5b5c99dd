"""ExaGPT's P_overall, and the mean P of spans by length."""

from ..exagpt.datastore import Matches
from .reading import Features

_LENGTHS = ((1, 2), (3, 5), (6, 10), (11, 255))


def by_length(matches: Matches) -> Features:
    votes = {low: matches.p[(matches.lengths >= low) & (matches.lengths <= high)] for low, high in _LENGTHS}
    return {f"p_from_{low}": p.mean() if len(p) else 0.5 for low, p in votes.items()}


def compute(matches: Matches, alpha: float) -> Features:
    return {"p_overall": matches.p_overall(alpha), **by_length(matches)}
