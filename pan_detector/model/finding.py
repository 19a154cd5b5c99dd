"""The finding about one text. It is decided here, and rows, pages and the API only word it."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..signals.excerpt import Excerpt
from ..signals.signal import Features
from ..text.normalise import MUCH_UNJUDGED
from .calibration import Threshold
from .passages import FEWEST_TO_ACCUSE, PassageSettings, Stretch, marked_share, search

VERDICT_FPR = 0.01
CLEARLY_HUMAN = 0.2
# Marked shares: from the first on the probability is above 0.5; the verdict machine needs the second, and no other
# verdict has the third.
_SOME, _HALF, _MOST = 0.25, 0.5, 0.8
_LEANING = 0.51


@dataclass(frozen=True)
class Finding:
    """The probability rests on the `features` of `words_read` words. Only evidence has `passages`."""

    whole: Excerpt
    threshold: Threshold
    is_known_language: bool
    p_machine: float = 0.5
    words_read: int = 0
    features: Features = field(default_factory=dict)
    passages: list[Stretch] = field(default_factory=list)
    knows_no_language: bool = False  # such a model has only its threshold to go by
    status: str = "too_short"

    @property
    def machine_share(self) -> float:
        return marked_share(self.passages)

    @property
    def may_accuse(self) -> bool:
        return (self.is_known_language or self.knows_no_language) and self.whole.words >= FEWEST_TO_ACCUSE

    @property
    def verdict(self) -> str:
        if self.may_accuse and self.p_machine > self.threshold.p_machine:
            return "machine"
        is_all_judged = self.is_known_language and self.whole.prose.unjudged_share < MUCH_UNJUDGED
        return "human" if is_all_judged and self.p_machine < CLEARLY_HUMAN and not self.machine_share else "unsure"

    def with_passages(self, sentences: np.ndarray, settings: PassageSettings, is_binding: bool, most: int) -> "Finding":
        """Passages that are `binding` tell one story with the probability. The whole LMs read at `most` so many words.

        They never bring about the verdict machine, so its error rate stays at most the threshold's.
        """
        passages, is_machine = search(sentences, settings, self.may_accuse), self.verdict == "machine"
        if not is_binding:
            return replace(self, passages=passages)
        if is_machine:  # so the level of its sentences is no mere matter of genre
            widened = search(sentences, settings, True, is_machine=True)
            usual, wide = marked_share(passages), marked_share(widened)
            if usual:
                passages = widened if wide >= max(_HALF, usual) else passages
            elif wide:
                passages = widened
            elif self.whole.words > most and sentences[:, 2] @ sentences[:, 3] < 0:
                # The verdict comes from a sample of the windows, and the sentences as a whole speak against it.
                return replace(self, passages=passages, p_machine=self.threshold.p_machine)
            else:  # the evidence is about the text as a whole
                passages = [Stretch(0, len(sentences), self.whole.words, self.p_machine, "machine")]
        elif marked_share(passages) >= _MOST:
            passages = search(sentences, settings, may_accuse=False)
        if not (share := marked_share(passages)) or (is_machine and share >= _HALF):
            return replace(self, passages=passages)
        threshold = self.threshold.model_copy(update={"p_machine": max(self.threshold.p_machine, _LEANING)})
        least = float(np.interp(share, [_SOME, _MOST], [_LEANING, threshold.p_machine], left=0))
        p = min(max(self.p_machine, least), threshold.p_machine)
        return replace(self, passages=passages, p_machine=p, threshold=threshold)
