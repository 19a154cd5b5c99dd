"""Finding machine-written passages: signals score each sentence, and a two-state path joins the sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from pydantic import Field

from ..networks.trace import Window
from ..signals.signal import SentenceSignal, Signal
from ..system.settings import Settings
from ..text.windows import sentence_starts
from ..text.words import count_words
from .calibration import probability

FEWEST_TO_ACCUSE = 25  # words of a text or a passage; no error rate is measured below that
_TYPICAL_SENTENCE = 20  # words; a sentence of this length counts once
_LONGEST_SENTENCE = 40  # a longer one counts no more
_HIGHEST_LEVEL = 1.0  # log-odds


class PassageSettings(Settings):
    """A sentence's evidence is the `signals`' summed log-odds less `offset`, within ±`limit`, weighed by its words.

    The offset follows the document's own lower third of scores by the share `own_level`, since a genre shifts them
    all. A switch costs `switch`. A passage's log-odds are `slope` times its evidence plus `intercept`, less the log of
    the document's length, which offers chance more places. By a document's words, `thresholds` are the log-odds for the
    verdict machine, and `fpr` the share of human documents that then got a machine passage.
    """

    signals: list[str]
    offset: float
    own_level: float
    limit: float
    switch: float
    slope: float = 1
    intercept: float = 0
    thresholds: dict[int, float] = Field(default_factory=lambda: {500: 0.0})
    fpr: dict[int, float] = Field(default_factory=dict)

    def threshold(self, words: int) -> float:
        return float(np.interp(np.log(max(words, 1)), np.log(list(self.thresholds)), list(self.thresholds.values())))

    def fpr_at(self, words: int) -> float | None:
        """At the measured length nearest to this one."""
        return self.fpr[min(self.fpr, key=lambda n: abs(np.log(n / max(words, 1))))] if self.fpr else None


@dataclass(frozen=True)
class Stretch:
    """Sentences `first` to `last`, less one."""

    first: int
    last: int
    words: int
    p_machine: float
    verdict: str


def sentences(window: Window, signals: Iterable[Signal]) -> np.ndarray:
    """A row for each sentence: its start and end in the prose, its words, and its log-odds of machine."""
    bounds = [*sentence_starts(window.text), len(window.text)]
    texts = [window.text[start:end].rstrip() for start, end in pairwise(bounds)]
    starts, ends = np.array(bounds[:-1]), np.array(bounds[:-1]) + [len(text) for text in texts]
    scores = np.sum([own.log_odds(window, starts, ends) for own in signals if isinstance(own, SentenceSignal)], 0)
    return np.column_stack([window.start + starts, window.start + ends, list(map(count_words, texts)), scores])


def _gains(words: np.ndarray, scores: np.ndarray, settings: PassageSettings, is_machine: bool) -> np.ndarray:
    """A document that is machine-written throughout has no human level, so the offset follows it only so far."""
    weight = words.clip(1, _LONGEST_SENTENCE) / _TYPICAL_SENTENCE
    totals, weights = (np.convolve(own, np.ones(5))[2:-2] for own in (scores * weight, weight))
    level = min(float(np.quantile(totals / weights, 1 / 3)), _HIGHEST_LEVEL)
    offset = settings.offset + (0 if is_machine else settings.own_level * level)
    return np.asarray((scores - offset).clip(-settings.limit, settings.limit) * weight)


def best_path(gains: Sequence[float], switch: float) -> np.ndarray:
    """Viterbi: the sentences to take, for the most gain less the cost of each switch."""
    leads, lead = [], 0.0  # of the best path that ends on a taken sentence, over the best that does not
    for gain in gains:
        leads.append(lead := min(max(lead, -switch), switch) + gain)
    taken, state = np.zeros(len(leads), bool), lead > 0
    for i in reversed(range(len(leads))):
        taken[i] = state = leads[i] > (-switch if state else switch) if i < len(leads) - 1 else state
    return taken


def stretches(
    words: np.ndarray, scores: np.ndarray, settings: PassageSettings, is_machine: bool = False
) -> Iterator[tuple[slice, bool, float]]:
    """The best path's stretches of sentences, each with whether the path takes it, and its log-odds."""
    gains, chances = _gains(words, scores, settings, is_machine), float(np.log(max(words.sum(), 500) / 500))
    taken = best_path(gains.tolist(), settings.switch)
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(taken)) + 1).tolist(), len(taken)]):
        z = settings.slope * float(gains[first:last].sum()) + settings.intercept - chances
        yield slice(first, last), bool(taken[first]), z


def search(rows: np.ndarray, settings: PassageSettings, may_accuse: bool, is_machine: bool = False) -> list[Stretch]:
    """`rows` are sentences. In a document that `is_machine` as a whole, every stretch that the path takes is marked."""
    words, found = rows[:, 2], []
    for part, is_taken, z in stretches(words, rows[:, 3], settings, is_machine):
        count, z = int(words[part].sum()), max(z, 0) if is_machine and is_taken else z
        is_marked = may_accuse and count >= FEWEST_TO_ACCUSE and (is_machine or z >= settings.threshold(words.sum()))
        verdict = "human" if not is_taken else "machine" if is_marked else "unsure"
        found.append(Stretch(part.start, part.stop, count, float(probability(z)), verdict))
    return found


def marked_share(found: Sequence[Stretch]) -> float:
    return sum(own.words for own in found if own.verdict == "machine") / max(sum(own.words for own in found), 1)
