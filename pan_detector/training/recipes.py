"""Which signals each method's head takes, at which stages, and on which texts it is fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..model.stage import Stage
from ..networks.reader import Reader
from ..networks.trace import Depth
from ..running.executor import Executor
from ..signals import SIGNALS
from ..text.labelled import HUMAN, MACHINE
from .features import FittedSignal, for_fusion, out_of_fold
from .fusion import FittedHead, Material, Recipe, fit_head
from .preset import Preset
from .rows import Rows

_BARELY = 0.01  # the weight that keeps a signal alone pointing its stated way
# Of the PAN mean, by stopping early on long left-out texts. Those are far harder than most, and so lose more.
_MOST_LOST, _MOST_LOST_BY_FAST = 0.007, 0.01


def _stages(preset: Preset, *counts: tuple[int, int]) -> list[Stage]:
    most = preset.most_windows
    return [Stage(windows=w, deep=d) for w, d in dict.fromkeys((min(w, most), min(d, most)) for w, d in counts)]


def last_stage(preset: Preset) -> Stage:
    return Stage(windows=preset.most_windows, deep=preset.most_windows)


def _fit(
    texts: Rows,
    fitted: Mapping[str, FittedSignal],
    recipe: Recipe,
    least: Mapping[str, float],
    method: str,
    reader: Reader,
    executor: Executor,
) -> FittedHead:
    """`least` is by signal."""
    rows, table = texts.at(recipe.stages, reader)
    found = out_of_fold(rows, fitted, reader, executor, f"Measuring texts for {method}")
    directions = {
        feature: (name, direction)
        for name, own in fitted.items()
        for ending, direction in own.signal.directions
        for feature in found[0]
        if feature.startswith(f"{name}/") and feature.endswith(ending)
    }
    bounds = {feature: sign * least[name] for feature, (name, sign) in directions.items() if sign and name in least}
    x = np.array([[row[feature] for feature in directions] for row in found])
    recipe = replace(recipe, features=list(directions), least=bounds)
    if recipe.by_kind:
        bent = {feature: sign for feature, (_, sign) in directions.items() if sign}
        recipe = replace(recipe, bent=bent, learned=[f for f, (name, _) in directions.items() if SIGNALS[name].fitter])
    return fit_head(Material(rows, x, table), recipe)


def _subset(texts: Rows, most: int | None, seed: int) -> Rows:
    """As many of each class, and short ones first, for a signal that is slow."""
    if most is None:
        return texts
    order = np.random.default_rng(seed).permutation(len(texts))
    order = order[np.argsort([len(whole.windows) > 1 for whole in texts.excerpts[order]], kind="stable")]
    return texts[np.sort(np.concatenate([order[texts.y[order] == label][: most // 2] for label in (HUMAN, MACHINE)]))]


def fit_heads(
    texts: Rows, fitted: Mapping[str, FittedSignal], preset: Preset, reader: Reader, executor: Executor, seed: int
) -> dict[str, FittedHead]:
    """`fused` takes all the preset's signals, and `fast` those of its `fast` list. The rest are signals alone."""
    texts, most = texts[for_fusion(texts)], preset.most_windows

    def among(names: Sequence[str]) -> dict[str, FittedSignal]:
        return {name: fitted[name] for name in names if name in fitted}

    stages = _stages(preset, (2, 1), (most, 2), (most, most))
    recipe = Recipe([], stages, by_kind=True, human_odds=preset.human_odds)
    uncalibrated = [name for name, kind in preset.kinds.items() if not kind.calibrated]
    borrowed = {name: kind.borrows for name, kind in preset.kinds.items() if kind.borrows}
    fused = replace(recipe, most_lost=_MOST_LOST, limited=preset.limited, uncalibrated=uncalibrated, borrowed=borrowed)
    heads = {"fused": _fit(texts, among(preset.signals), fused, preset.least_weights, "fused", reader, executor)}
    if quick := {name: own for name, own in among(preset.fast).items() if own.signal.needs < Depth.STATISTICS}:
        recipe = replace(recipe, stages=_stages(preset, (1, 0), (2, 0), (most, 0)), most_lost=_MOST_LOST_BY_FAST)
        heads["fast"] = _fit(texts, quick, recipe, {}, "fast", reader, executor)
    for name, own in fitted.items():
        if SIGNALS[name].is_method:
            judged = _subset(texts[np.isin(texts.fold, list(own.by_fold))], SIGNALS[name].most_rows, seed)
            recipe = Recipe([], [last_stage(preset)], by_length=own.signal.is_calibrated_by_length)
            heads[name] = _fit(judged, {name: own}, recipe, {name: _BARELY}, name, reader, executor)
    return heads
