"""How expected a text's punctuation is. An LM that hardly knows a language's words can still judge its commas."""

import numpy as np
import regex

from ..networks.trace import Depth, Statistics, Window
from .excerpt import Excerpt
from .signal import Features, Signal
from .token_classes import tokens

_MARK = regex.compile(r"\s*[^\p{L}\p{N}\s][^\p{L}\p{N}]*")
_PRIOR_MARKS = 3  # of no excess, so that a text with few marks stays near 0


def _excess(window: Window, lm: str) -> np.ndarray:
    """Surprisal less entropy, for each mark that has a token before it."""
    is_mark = np.array([bool(_MARK.fullmatch(token)) for token in tokens(window, lm)[1:]], bool)
    marks = Statistics(window.traces[lm].statistics[1:][is_mark])
    return np.asarray(-marks["log_prob"] - marks["entropy"])


class Punctuation(Signal):
    needs = Depth.STATISTICS
    directions = (("", -1),)

    def of(self, excerpt: Excerpt) -> Features:
        by_lm = {
            lm: np.concatenate([_excess(window, lm) for window in excerpt.full_windows]) for lm in excerpt.base_lms()
        }
        return {f"{lm}/excess": excess.sum() / (len(excess) + _PRIOR_MARKS) for lm, excess in by_lm.items()}
