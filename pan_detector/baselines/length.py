"""PAN's length baseline: the shorter text is the human one."""

import math

from ..signals.reading import Features, Reading


def compute(reading: Reading) -> Features:
    return {"log_characters": math.log1p(len(reading.text))}
