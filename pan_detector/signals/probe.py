"""The probe's input: the LMs' pooled hidden states, side by side."""

from collections.abc import Sequence

import numpy as np

from .reading import Reading


def vectors(readings: Sequence[Reading]) -> np.ndarray:
    return np.stack([np.concatenate([t.pooled().ravel() for _, t in sorted(r.traces.items())]) for r in readings])
