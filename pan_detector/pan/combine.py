"""From two texts' scores to a pair's answer: above 0.5, text2 is the human one."""

import math
from collections.abc import Callable

from ..errors import PanDetectorError


def logit(p: float) -> float:
    p = min(max(p, 1e-15), 1 - 1e-15)
    return math.log(p / (1 - p))


def _difference(p_machine1: float, p_machine2: float) -> float:
    """aida's (p2 - p1 + 1) / 2 with p = P(human), arranged so that equal scores give exactly 0.5."""
    return 0.5 + (p_machine1 - p_machine2) / 2


def _odds(p_machine1: float, p_machine2: float) -> float:
    """sigmoid(z1 - z2): the posterior, given that exactly one text is human."""
    return 0.5 + math.tanh((logit(p_machine1) - logit(p_machine2)) / 2) / 2


_RULES = {"difference": _difference, "odds": _odds}


def rule(name: str) -> Callable[[float, float], float]:
    if name not in _RULES:
        raise PanDetectorError(f"unknown way to combine {name!r}: use {' or '.join(_RULES)}")
    return _RULES[name]
