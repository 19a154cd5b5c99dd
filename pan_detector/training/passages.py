"""Tuning the search for passages on documents that are spliced from left-out texts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..model.passages import PassageSettings, sentences, stretches
from ..system.progress import progress
from ..text.labelled import HUMAN, MACHINE
from .fitters import Fitted
from .logistic import fit_bounded
from .rows import Rows

_GRID = {"offset": (0.5, 1, 1.5, 2, 3), "own_level": (0.25, 0.5, 0.75), "limit": (3, 6), "switch": (3, 5, 8)}
_DOCUMENTS = 400  # of each sort
_HOST_WORDS, _INSERTED_WORDS = (250, 650), (100, 250)
_LENGTHS, _FPR = (500, 1500, 5000), 0.04  # human documents' words, and the share of each that may be marked


@dataclass(frozen=True)
class Spliced:
    """Each has an entry for each sentence."""

    words: np.ndarray
    scores: np.ndarray
    is_machine: np.ndarray


class _Splicer:
    """Each source's sentences lie in one stream for each class, topic by topic, so a stretch is mostly one author's."""

    def __init__(self, texts: Rows, judges: Mapping[str, Fitted], seed: int) -> None:
        found: dict[tuple[int, str, str], list[np.ndarray]] = defaultdict(list)
        for i in sorted(range(len(texts)), key=lambda i: (texts.texts[i].topic, texts.texts[i].model)):
            signals = [own.by_fold[texts.fold[i]] for own in judges.values()]
            own = [sentences(window, signals)[:, 2:] for window in texts.excerpts[i].windows]
            found[texts.y[i], texts.genre[i], texts.texts[i].source] += own
        self.streams = {key: np.vstack(parts) for key, parts in found.items()}
        self.rng = np.random.default_rng(seed)

    def sources(self, label: int, words: int, genre: str | None = None) -> list[tuple[int, str, str]]:
        fitting = (key for key in self.streams if key[0] == label and genre in (None, key[1]))
        return [key for key in fitting if self.streams[key][:, 0].sum() >= words]

    def _stretch(self, label: int, words: int, genre: str | None = None) -> tuple[np.ndarray, str]:
        keys = self.sources(label, words, genre) or self.sources(label, words)
        sizes = np.sqrt([len(self.streams[key]) for key in keys])
        stream = self.streams[key := keys[self.rng.choice(len(keys), p=sizes / sizes.sum())]]
        before = np.append(0, stream[:, 0].cumsum())
        first = self.rng.integers(np.searchsorted(before, before[-1] - words, "right"))
        return stream[first : np.searchsorted(before, before[first] + words)], key[1]

    def human(self, words: int) -> Spliced:
        own = self._stretch(HUMAN, words)[0]
        return Spliced(own[:, 0], own[:, 1], np.zeros(len(own), bool))

    def mixed(self) -> Spliced:
        """A machine passage inside human text of its own genre."""
        inserted, genre = self._stretch(MACHINE, int(self.rng.integers(*_INSERTED_WORDS)))
        host = self._stretch(HUMAN, int(self.rng.integers(*_HOST_WORDS)), genre)[0]
        place = self.rng.integers(len(host) + 1)
        own, numbers = np.insert(host, place, inserted, 0), np.arange(len(host) + len(inserted))
        return Spliced(own[:, 0], own[:, 1], (place <= numbers) & (numbers < place + len(inserted)))


def _raised(documents: list[Spliced], settings: PassageSettings) -> np.ndarray:
    """A row for each run that the path takes: its document, log-odds, machine words and words."""
    found = [
        (i, z, d.words[part] @ d.is_machine[part], d.words[part].sum())
        for i, d in enumerate(documents)
        for part, is_taken, z in stretches(d.words, d.scores, settings)
        if is_taken
    ]
    return np.array(found).reshape(-1, 4)


def _highest(documents: list[Spliced], settings: PassageSettings) -> np.ndarray:
    raised, highest = _raised(documents, settings), np.full(len(documents), -np.inf)
    np.maximum.at(highest, raised[:, 0].astype(int), raised[:, 1])
    return highest


def _finished(
    settings: PassageSettings, mixed: list[Spliced], humans: dict[int, list[Spliced]]
) -> tuple[float, PassageSettings]:
    """With the lowest thresholds that keep the rate at each length; and the F1 over words that it then has."""
    highest = {words: _highest(documents, settings) for words, documents in humans.items()}
    levels = {n: max(0, float(np.quantile(own, 1 - _FPR, method="higher")) + 1e-6) for n, own in highest.items()}
    fpr = {words: float((own >= levels[words]).mean()) for words, own in highest.items()}
    settings, raised = settings.model_copy(update={"thresholds": levels, "fpr": fpr}), _raised(mixed, settings)
    marked = raised[raised[:, 1] >= [settings.threshold(mixed[int(i)].words.sum()) for i in raised[:, 0]]]
    f1 = 2 * marked[:, 2].sum() / (marked[:, 3].sum() + sum(d.words @ d.is_machine for d in mixed))
    return float(f1), settings


def _calibrated(settings: PassageSettings, documents: list[Spliced]) -> PassageSettings:
    """A run's log-odds are those of its being mostly machine-written."""
    raised = _raised(documents, settings)
    if len(set(y := (raised[:, 2] > raised[:, 3] / 2).astype(int))) < 2:
        return settings
    x = np.column_stack([raised[:, 1], np.ones(len(y))])
    slope, intercept = fit_bounded(x, y, np.ones(len(y)), np.full(2, 1 / len(y)), [0.05, None])[:, 0]
    return settings.model_copy(update={"slope": float(slope), "intercept": float(intercept)})


def fit(texts: Rows, judges: Mapping[str, Fitted], seed: int) -> tuple[PassageSettings, dict[str, Any] | None]:
    """With what was measured. Texts too few to splice get middling settings, and no measurement."""
    names, splicer = list(judges), _Splicer(texts, judges, seed)
    if not splicer.sources(HUMAN, 2 * _HOST_WORDS[1]) or not splicer.sources(MACHINE, 2 * _INSERTED_WORDS[1]):
        return PassageSettings(
            signals=names, offset=0.5, own_level=0.25, limit=4, switch=3, slope=0.5, intercept=-3
        ), None
    mixed = [splicer.mixed() for _ in range(_DOCUMENTS)]
    lengths = [words for words in _LENGTHS if splicer.sources(HUMAN, 2 * words)]
    humans = {words: [splicer.human(words) for _ in range(_DOCUMENTS)] for words in lengths}
    tried, grid = [], list(product(*_GRID.values()))
    with progress("Tuning passages", len(grid)) as advance:
        for values in grid:
            settings = _calibrated(
                PassageSettings(signals=names, **dict(zip(_GRID, values, strict=True))), [*mixed, *humans[500]]
            )
            tried.append(_finished(settings, mixed, humans))
            advance(1)
    f1, best = max(tried, key=lambda entry: entry[0])
    return best, {"word_f1": f1, "human_documents_marked": best.fpr}
