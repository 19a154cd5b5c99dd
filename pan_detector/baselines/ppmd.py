"""PAN's PPMd baseline: how much the two halves of a text help to compress each other."""

import math

from ..signals.reading import Features, Reading


def compute(reading: Reading) -> Features:
    import pyppmd

    half = len(reading.text) // 2
    parts = reading.text[:half], reading.text[half:], reading.text
    first, second, both = (len(pyppmd.compress(part.encode())) for part in parts)
    return {"cosine": (first + second - both) / math.sqrt(first * second)}
