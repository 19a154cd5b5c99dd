"""How much likelier an instruct model finds the text than its base model does. Tuned models write alike."""

from typing import Self

import numpy as np

from ..networks.trace import Depth, Statistics
from .excerpt import Excerpt
from .signal import Context, Features, Signal


def _statistics(base: Statistics, tuned: Statistics) -> Features:
    gain = tuned["log_prob"] - base["log_prob"]
    return {
        "mean": gain.mean(),
        "bounded": np.tanh(gain).mean(),
        # Whatever token was written: where the context reads like its own writing, it is surer and departs further.
        "entropy_drop": (base["entropy"] - tuned["entropy"]).mean(),
        "divergence": (tuned["cross_entropy"] - base["entropy"]).mean(),
    }


class InstructGain(Signal):
    needs = Depth.STATISTICS

    def __init__(self, bases: dict[str, str]) -> None:
        self.bases = bases  # by LM label

    @classmethod
    def load(cls, context: Context) -> Self:
        return cls({lm.label: base.label for base, *tuned in context.reader.families for lm in tuned})

    def of(self, excerpt: Excerpt) -> Features:
        tokens = excerpt.statistics()
        by_lm = {lm: _statistics(tokens[base], tokens[lm]) for lm, base in self.bases.items()}
        return {f"{lm}/{name}": x for lm, own in by_lm.items() for name, x in own.items()}
