"""The scout: the student reads all of a text, and chooses where the LMs read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..signals.excerpt import Excerpt
from ..signals.student import Student

# Chosen on texts that were spliced from left-out sources. A text is mixed if its upper half has the first log-odds,
# and leads the lower half by the second.
_MACHINE, _CONTRAST = 0, 2.5
_FEWEST_WINDOWS = 5  # the LMs can read all of a shorter text


def _scouted(whole: Excerpt, student: Student) -> Excerpt:
    leaning = student.log_odds(whole.windows)
    if len(whole.windows) < _FEWEST_WINDOWS:
        return replace(whole, leaning=leaning)
    z = np.array([student.log_odds([window]) for window in whole.windows])
    order = np.argsort(np.convolve(np.pad(z, 2, "edge"), [1, 2, 3, 2, 1], "valid"), kind="stable")
    lower, upper = ([whole.windows[i] for i in half] for half in np.array_split(order, 2))
    if (high := student.log_odds(upper)) > max(_MACHINE, student.log_odds(lower) + _CONTRAST):
        return replace(whole.part(upper), leaning=max(high, 1))
    # Some human texts are taken for mixed. Sparing the others their top quarter offsets that.
    kept = np.argsort(z, kind="stable")[: len(z) - len(z) // 4]
    return replace(whole.part([whole.windows[i] for i in kept]), leaning=leaning)


def scout(wholes: Sequence[Excerpt], student: Student) -> list[Excerpt]:
    """Each text with the student's leaning. Of a mixed text, only the half that is more like a machine's is left."""
    student.read([window for whole in wholes if len(whole.windows) > 1 for window in whole.windows])
    return [_scouted(whole, student) if len(whole.windows) > 1 else whole for whole in wholes]
