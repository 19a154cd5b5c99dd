"""Fitting each method's head, on features from signals that saw no text of a row's fold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..model.calibration import Threshold, probability
from ..model.features import measure, signal_of
from ..model.head import Head, Local
from ..model.histograms import Histograms
from ..model.scout import scout
from ..model.stage import Stage
from ..networks.reader import Reader
from ..networks.trace import Depth
from ..running.executor import Executor, Work
from ..signals import SIGNALS
from ..signals.excerpt import Excerpt
from ..signals.signal import Features
from ..signals.student import Student
from ..system.progress import chunked, progress
from ..text.labelled import HUMAN, MACHINE
from .fitters import Fitted
from .fusion import Recipe, fit_fusion, left_out_log_odds, recalibrated
from .preset import Preset
from .rows import OTHER, Rows
from .stopping import served, with_exits
from .thresholds import RATES, flagged, thresholds

_EVERY_WINDOW = 10**9
_BARELY = 0.01  # the weight that keeps a signal alone pointing its stated way
# The windows that each stage reads, and how many of them with the whole LMs. None is all.
_STAGES = {"fused": ((1, 1), (2, 1), (None, 2), (None, None)), "fast": ((1, 0), (2, 0), (None, 0))}
_MOST_LOST = {"fused": 0.007, "fast": 0.01}  # of the accuracy on long left-out texts, by stopping early


@dataclass(frozen=True)
class FittedHead:
    """`x` has the features of `rows`. By text and stage, `table` has the row and `by_stage` the left-out P(machine)."""

    head: Head
    recipe: Recipe
    rows: Rows
    x: np.ndarray
    table: np.ndarray
    by_stage: np.ndarray

    @property
    def texts(self) -> Rows:
        return self.rows[self.table[:, -1]]

    @property
    def p(self) -> np.ndarray:
        return served(self.by_stage[:, -len(self.head.stages) :], self.texts, self.head.stages)


def out_of_fold(rows: Rows, title: str, work: Callable[[int], Work[Excerpt, Any]], executor: Executor) -> list[Any]:
    """A result for each row's excerpt, from the `work` for its fold."""
    found: dict[int, Any] = {}
    with progress(title, len(rows)) as advance:
        for fold in np.unique(rows.fold).tolist():
            spread = executor.spread(work(fold))
            for chunk in chunked(np.flatnonzero(rows.fold == fold).tolist(), 64 * executor.workers):
                found.update(zip(chunk, spread(list(rows.excerpts[chunk])), strict=True))
                advance(len(chunk))
    return [found[row] for row in range(len(rows))]


def features(rows: Rows, fitted: Mapping[str, Fitted], reader: Reader, executor: Executor) -> list[Features]:
    def work(fold: int) -> Work[Excerpt, Features]:
        return partial(measure, signals={name: own.by_fold[fold] for name, own in fitted.items()}, reader=reader)

    return out_of_fold(rows, f"Measuring texts with {', '.join(fitted)}", work, executor)


def _stages(method: str, preset: Preset) -> list[Stage]:
    if method == "instant":
        return [Stage(windows=_EVERY_WINDOW, full_windows=0)]
    most = preset.last_stage.windows
    counts = (tuple(most if n is None else min(n, most) for n in own) for own in _STAGES.get(method, [(None, None)]))
    return [Stage(windows=windows, full_windows=full) for windows, full in dict.fromkeys(counts)]


def directions(names: Sequence[str], fitted: Mapping[str, Fitted]) -> dict[str, int]:
    """The features that heads take, each with the way that it points."""
    endings = {name: fitted[signal_of(name)].signal.directions for name in names}
    return {name: sign for name, own in endings.items() for ending, sign in own if name.endswith(ending)}


def _fit(
    method: str,
    texts: Rows,
    fitted: Mapping[str, Fitted],
    preset: Preset,
    reader: Reader,
    executor: Executor,
    has_scout: bool = False,
) -> FittedHead:
    rows, table = texts.by_stage(stages := _stages(method, preset))
    found = features(rows, fitted, reader, executor)
    signs = directions(list(found[0]), fitted)
    least = {"fused": preset.least_weights, "fast": {}}.get(method, {method: _BARELY})
    bounds = {name: sign * least[signal_of(name)] for name, sign in signs.items() if sign and signal_of(name) in least}
    recipe = Recipe(list(signs), bounds, by_length=all(own.signal.is_calibrated_by_length for own in fitted.values()))
    if method in _STAGES:
        recipe = Recipe(list(signs), bounds, True, prior=1 / (1 + preset.human_odds), kinds=preset.kinds)
    x, long = np.array([[row[name] for name in signs] for row in found]), table[:, 0] != table[:, -1]
    (fusion, calibration), z, calibrations = fit_fusion(x, rows, recipe), left_out_log_odds(x, rows, recipe), {}
    languages = texts.languages()
    for code in languages if len(languages) > 1 else ():
        own = rows.language == code
        calibrations[code], z[own] = recalibrated(calibration, z[own], rows[own])
    p = probability(z)[table]
    stages = with_exits(stages, p[long], texts[long], _MOST_LOST.get(method, 0))
    as_served = served(p[:, -len(stages) :], texts, stages)

    def levels(own: np.ndarray, least: Head | None = None) -> list[Threshold]:
        readings = {True: p[:, -1], False: as_served} if stages[1:] else {True: p[:, -1]}
        found = []
        for thorough, q in readings.items():
            by_least = {fpr: flagged(q, texts, fpr)[own] for fpr in RATES} if least else None
            found += thresholds(q[own], texts[own], thorough, least, by_least)
        return found

    head = Head(
        stages=stages,
        fusion=fusion,
        calibration=calibrations.pop(OTHER, calibration),
        thresholds=levels(np.arange(len(texts))),
        histograms=Histograms.of(as_served, texts.words, texts.y, texts.genre),
        has_scout=has_scout,
    )
    local = {
        code: Local(calibration=own, thresholds=levels(languages[code], head)) for code, own in calibrations.items()
    }
    head = head.model_copy(update={"by_language": local})
    return FittedHead(head, recipe, rows, x, table, p)


def _subset(texts: Rows, most: int | None) -> Rows:
    """As many of each class, and short ones first, for a signal that is slow."""
    order = np.argsort([len(whole.windows) > 1 for whole in texts.excerpts], kind="stable")
    chosen = [order[texts.y[order] == label][: most and most // 2] for label in (HUMAN, MACHINE)]
    return texts[np.sort(np.concatenate(chosen))]


def fit_heads(
    texts: Rows, fitted: Mapping[str, Fitted], preset: Preset, reader: Reader, executor: Executor
) -> dict[str, FittedHead]:
    """`fused` takes all the preset's signals, and `fast` those of its `fast` list. The rest are signals alone."""
    fit = partial(_fit, preset=preset, reader=reader, executor=executor)
    scouted, student = texts, fitted.get("instant")
    if student:
        work = {fold: partial(scout, student=own) for fold, own in student.by_fold.items() if isinstance(own, Student)}
        scouted = texts.with_excerpts(out_of_fold(texts, "Scouting", work.__getitem__, Executor()))
    heads = {"fused": fit("fused", scouted, {name: fitted[name] for name in preset.signals}, has_scout=bool(student))}
    quick = {name: own for name, own in fitted.items() if name in preset.fast and own.signal.needs < Depth.STATISTICS}
    if quick:
        heads["fast"] = fit("fast", scouted, quick, has_scout=bool(student))
    for name, own in fitted.items():
        if SIGNALS[name].is_method:
            judged = _subset(texts[np.isin(texts.fold, list(own.by_fold))], SIGNALS[name].most_rows)
            heads[name] = fit(name, judged, {name: own})
    return heads
