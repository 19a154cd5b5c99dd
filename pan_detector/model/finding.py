"""The finding about one text. It is decided here, and rows, pages and the API only word it."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..signals.excerpt import Excerpt
from ..signals.signal import Features
from ..text.normalise import MUCH_UNJUDGED
from .calibration import Threshold, probability
from .passages import FEWEST_TO_ACCUSE, PassageSettings, Run, marked_share, search

VERDICT_FPR = 0.01
CLEARLY_HUMAN = 0.2
# Marked shares: from the first on the probability is above 0.5; the verdict machine needs the second, and the third
# is enough for it.
_SOME, _HALF, _MOST = 0.25, 0.5, 0.8


@dataclass(frozen=True)
class Finding:
    """The probability rests on the `features` of `words_read` words. Only evidence has `passages`."""

    whole: Excerpt
    threshold: Threshold
    is_known_language: bool
    p_machine: float = 0.5
    words_read: int = 0
    features: Features = field(default_factory=dict)
    passages: list[Run] = field(default_factory=list)

    @property
    def status(self) -> str:
        return "ok" if self.words_read else "too_short"

    @property
    def machine_share(self) -> float:
        return marked_share(self.passages)

    @property
    def may_accuse(self) -> bool:
        return self.is_known_language and self.whole.words >= FEWEST_TO_ACCUSE

    @property
    def verdict(self) -> str:
        if self.may_accuse and self.p_machine > self.threshold.p_machine:
            return "machine"
        is_all_judged = self.is_known_language and self.whole.prose.unjudged_share < MUCH_UNJUDGED
        return "human" if is_all_judged and self.p_machine < CLEARLY_HUMAN and not self.machine_share else "unsure"

    def with_passages(self, sentences: np.ndarray, settings: PassageSettings, is_binding: bool) -> "Finding":
        """Where the passages are `binding`, they and the probability are made to tell one story."""
        passages, level = search(sentences, settings, self.may_accuse), self.threshold.p_machine
        if not is_binding:
            return replace(self, passages=passages)
        if self.verdict == "machine":  # so a sentence needs no more evidence than its own to be marked
            widened = search(sentences, settings, True, is_machine=True)
            if marked_share(widened) >= max(_HALF, marked_share(passages)):
                passages = widened
            elif not marked_share(passages):  # the evidence is about the text as a whole
                passages = [Run(0, len(sentences), self.whole.words, self.p_machine, "machine")]
        share, p = marked_share(passages), self.p_machine
        if share >= _SOME:
            floor = np.interp(share, [_SOME, _MOST], [0, np.log(level / (1 - level))])
            p = max(p, float(probability(floor + 0.05)), level + 1e-6 if share >= _MOST else 0)
        return replace(self, passages=passages, p_machine=min(p, max(level, 0.501)) if 0 < share < _HALF else p)
