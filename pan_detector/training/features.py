"""From labelled texts to fitted signals, and to features from signals that saw no text of a row's fold."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..model.features import measure
from ..model.model import FEWEST_WORDS, excerpt_of
from ..model.stage import Stage
from ..networks.reader import Reader
from ..networks.trace import Depth
from ..running.executor import Executor
from ..signals import SIGNALS
from ..signals.excerpt import Excerpt
from ..signals.signal import Features, Signal
from ..system.progress import chunked, progress
from .extraction import extract
from .fitters import Setup, fitter_of
from .folds import assign
from .preset import Preset
from .rows import Rows
from .sample import Crop

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class FittedSignal:
    """`by_fold` has, for each fold that can be judged, the signal as fitted without that fold."""

    signal: Signal
    by_fold: Mapping[int, Signal]
    summary: Mapping[str, Any]
    anchors: np.ndarray | None = None


def whole_texts(crops: Sequence[Crop], preset: Preset, reader: Reader, seed: int) -> tuple[Rows, str]:
    """The crops as scoring would see them, less those too short to get a score; and what their folds go by."""
    wholes: list[Excerpt] = []
    with progress("Finding the prose", len(crops)) as advance:
        for chunk in chunked(crops, 100):
            wholes += [excerpt_of(crop.words, preset, reader) for crop in chunk]
            advance(len(chunk))
    kept = [i for i, whole in enumerate(wholes) if whole.words >= FEWEST_WORDS]
    if len(kept) < len(crops):
        log.info("Left out %d texts of fewer than %d words", len(crops) - len(kept), FEWEST_WORDS)
    texts = [crops[i].text for i in kept]
    folds = assign(texts, seed)
    rows = Rows(
        excerpts=np.fromiter((wholes[i] for i in kept), object),
        crops=np.fromiter((crops[i] for i in kept), object),
        words=np.array([wholes[i].words for i in kept]),
        y=np.array([text.label for text in texts]),
        kind=np.array(list(map(preset.kind_of, texts))),
        source=np.array([text.source for text in texts]),
        group=np.array(folds.groups),
        fold=folds.of_text,
        emphasis=np.array(list(map(preset.weight, texts))),
    )
    return rows, folds.by


def for_fusion(texts: Rows) -> np.ndarray:
    return np.array([crop.for_fusion for crop in texts.crops])


def read(texts: Rows, last: Stage, depth: Depth, reader: Reader, executor: Executor) -> Rows:
    """What the last stage takes of each text, read as deep as the text is to go."""
    first_stage = last.model_copy(update={"deep": 0})
    parts = [
        next((last if crop.for_fusion else first_stage).excerpts(whole, reader))
        for whole, crop in zip(texts.excerpts, texts.crops, strict=True)
    ]
    if depth is Depth.STATISTICS:
        extract([window for part in parts for window in part.deep], depth, reader, executor)
    if depth:
        extract([window for part in parts for window in part.windows], Depth.STATES, reader, executor)
    return texts.with_excerpts(parts)


def for_signals(texts: Rows, preset: Preset) -> np.ndarray:
    return np.array([not preset.kind(crop.text).fusion_only for crop in texts.crops])


def lessons(texts: Rows, preset: Preset) -> Rows:
    """What learned signals see. A group weighs as the square root of its size, so that small genres count too."""
    shown = texts[for_signals(texts, preset)]
    if any(len(set(shown.y[used])) < 2 for used, _ in shown.splits()):
        shown = texts
    taught_as = {name: kind.taught_as for name, kind in preset.kinds.items()}
    _, group, sizes = np.unique(shown.group, return_inverse=True, return_counts=True)
    kind = np.array([taught_as.get(kind) or kind for kind in shown.kind.tolist()])
    return replace(shown, kind=kind, emphasis=shown.emphasis / np.sqrt(sizes[group]))


def fit_signal(name: str, lessons: Rows, folds: np.ndarray, setup: Setup) -> FittedSignal:
    if (kind := fitter_of(name)) is None:
        signal = SIGNALS[name].type.load(setup.scratch, setup.context)
        return FittedSignal(signal, dict.fromkeys(folds.tolist(), signal), {})
    if kind.is_slow:
        both = [fold for fold in folds.tolist() if len(set(lessons.y[lessons.fold == fold])) == 2]
        fitter = kind(lessons, setup)
        signal = fitter.fit(folds[folds != both[-1]] if both else folds)
        return FittedSignal(signal, dict.fromkeys(both[-1:] or folds.tolist(), signal), fitter.summary)
    with progress(f"Fitting {name}", len(folds) + 1) as advance:
        fitter, by_fold = kind(lessons, setup), {}
        for fold in folds.tolist():
            by_fold[fold] = fitter.fit(folds[folds != fold])
            advance(1)
        signal = fitter.fit(folds)
        advance(1)
    return FittedSignal(signal, by_fold, fitter.summary, fitter.anchors())


def out_of_fold(
    rows: Rows, fitted: Mapping[str, FittedSignal], reader: Reader, executor: Executor, task: str
) -> list[Features]:
    found: dict[int, Features] = {}
    with progress(task, len(rows)) as advance:
        for fold in np.unique(rows.fold).tolist():
            signals = {name: own.by_fold[fold] for name, own in fitted.items()}
            work = executor.spread(partial(measure, signals=signals, reader=reader))
            for chunk in chunked(np.flatnonzero(rows.fold == fold).tolist(), 64 * executor.workers):
                found.update(zip(chunk, work(list(rows.excerpts[chunk])), strict=True))
                advance(len(chunk))
    return [found[row] for row in range(len(rows))]
