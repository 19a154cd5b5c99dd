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
from .rows import OTHER, Rows

# The offset, the limit and the switch are in standard deviations of the sentences' scores.
_GRID = {"offset": (0.1, 0.2, 0.3, 0.5), "own_level": (0.25, 0.5, 0.75), "limit": (1, 2), "switch": (0.4, 0.7, 1.2)}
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
            found[texts.y[i], texts.genre[i], texts.source[i]] += own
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

    def documents(self) -> tuple[list[Spliced], dict[int, list[Spliced]]] | None:
        """Mixed ones, and human ones by their length."""
        if not self.sources(HUMAN, 2 * _HOST_WORDS[1]) or not self.sources(MACHINE, 2 * _INSERTED_WORDS[1]):
            return None
        mixed, lengths = [self.mixed() for _ in range(_DOCUMENTS)], (n for n in _LENGTHS if self.sources(HUMAN, 2 * n))
        return mixed, {words: [self.human(words) for _ in range(_DOCUMENTS)] for words in lengths}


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


def fit(
    texts: Rows, judges: Mapping[str, Fitted], seed: int
) -> tuple[dict[str, PassageSettings], dict[str, Any] | None]:
    """The settings for each of several languages and for any OTHER, with what was measured.

    Texts too few to splice get middling settings, and no measurement.
    """
    names, masks = list(judges), {code: own for code, own in texts.languages().items() if code != OTHER}
    parts = {code: texts[own] for code, own in masks.items()} if len(masks) > 1 else {OTHER: texts}
    spliced = {code: found for code, own in parts.items() if (found := _Splicer(own, judges, seed).documents())}
    if not spliced:
        middling = {"offset": 0.5, "own_level": 0.25, "limit": 4, "switch": 3, "slope": 0.5, "intercept": -3}
        return {OTHER: PassageSettings(signals=names, **middling)}, None
    mixed, humans = [], defaultdict[int, list[Spliced]](list)
    for own_mixed, own_humans in spliced.values():  # one search serves all the languages
        mixed += own_mixed[:: len(spliced)]
        for words, documents in own_humans.items():
            humans[words] += documents[:: len(spliced)]
    tried, grid = [], list(product(*_GRID.values()))
    unit = np.concatenate([own.scores for own in mixed]).std() ** np.array([name != "own_level" for name in _GRID])
    with progress("Tuning passages", len(grid)) as advance:
        for values in grid:
            settings = PassageSettings(signals=names, **dict(zip(_GRID, (unit * values).round(2), strict=True)))
            tried.append(_finished(_calibrated(settings, [*mixed, *humans[500]]), mixed, humans))
            advance(1)
    f1, best = max(tried, key=lambda entry: entry[0])
    local = {code: _finished(best, *own) for code, own in spliced.items() if code != OTHER}
    measured = {
        "word_f1": f1,
        "human_documents_marked": best.fpr,
        "f1_by_language": {k: x for k, (x, _) in local.items()},
    }
    return {OTHER: best} | {code: own for code, (_, own) in local.items()}, measured
