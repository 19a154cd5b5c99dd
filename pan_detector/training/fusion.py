"""Fitting one method's head: a softmax over kinds of text, calibrated, with its stopping level and thresholds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..model.calibration import Calibration
from ..model.features import signal_of
from ..model.head import Bend, Fusion, FusionHead, length, terms
from ..model.stage import Stage
from ..text.labelled import HUMAN, MACHINE
from .calibration import calibrate, thresholds
from .logistic import fit_bounded
from .rows import Rows
from .settling import long_texts, settled, settling_stages

_PENALTY = 0.002
# A learned signal has seen generators like every fold's, so it is worth less on next year's than the folds show.
_LEARNED_PENALTY = 0.02
_FEWEST_OF_A_KIND = 20
_FEWEST_ROWS_FOR_GROWTH = 1000


@dataclass(frozen=True)
class Recipe:
    """`least` is, by feature, the weight that it gets at least, for each standard deviation and with its sign.
    `bent` features get a second weight on the given side. `learned` ones are held back, and the weights of the others
    change with a text's length.

    A head that is `by_kind` tells kinds of machine text apart. A kind in `limited` is told by the signals given there
    alone, and the calibration does not see those in `uncalibrated`. A kind in `borrowed` also learns from the texts of
    other kinds, at the given shares of their weight. Stopping early may cost `most_lost` of the PAN mean.
    """

    features: list[str]
    stages: Sequence[Stage]
    least: Mapping[str, float] = field(default_factory=dict)
    bent: Mapping[str, int] = field(default_factory=dict)
    learned: Sequence[str] = ()
    by_kind: bool = False
    by_length: bool = True
    human_odds: float = 1
    most_lost: float = 0
    limited: Mapping[str, Sequence[str]] = field(default_factory=dict)
    uncalibrated: Sequence[str] = ()
    borrowed: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Material:
    """`x` has the features of `rows`, each from signals that saw no text of its fold. `table` is [texts, stages]."""

    rows: Rows
    x: np.ndarray
    table: np.ndarray

    @property
    def texts(self) -> Rows:
        return self.rows[self.table[:, -1]]


@dataclass(frozen=True)
class FittedHead:
    """`by_stage` is [texts, stages]: P(machine) from a fusion and a calibration that saw nothing of the text's fold."""

    head: FusionHead
    recipe: Recipe
    material: Material
    by_stage: np.ndarray

    @property
    def p(self) -> np.ndarray:
        return settled(self.by_stage, self.head.stages)


def _merged(rows: Rows, by_kind: bool) -> Rows:
    """Rare kinds count as plain machine text."""
    common = [kind for kind, n in zip(*np.unique(rows.kind, return_counts=True), strict=True) if n >= _FEWEST_OF_A_KIND]
    return replace(rows, kind=np.where(np.isin(rows.kind, common) & by_kind, rows.kind, "machine"))


def _are_minority(kinds: Collection[str], rows: Rows) -> bool:
    """Where they are most of the machine texts, kinds are what the model is for, and are treated like any other."""
    return bool(np.isin(rows.kind[rows.y == MACHINE], list(kinds)).mean() < 0.5)


def _with_borrowed(rows: Rows, weight: np.ndarray, recipe: Recipe) -> tuple[np.ndarray, Rows, np.ndarray]:
    """Every row, and then the borrowed ones again as the borrower's kind: their numbers, the rows and their weights."""
    parts = [(np.arange(len(rows)), rows.kind, weight)]
    for borrower, shares in recipe.borrowed.items():
        for lender, share in shares.items():
            lent = np.flatnonzero(rows.kind == lender)
            parts.append((lent, np.full(len(lent), borrower), share * weight[lent]))
    numbers, kind, weight = map(np.concatenate, zip(*parts, strict=True))
    return numbers, replace(rows[numbers], kind=kind), weight


def _unused(names: Sequence[str], kinds: Sequence[str], limits: Mapping[str, Sequence[str]]) -> np.ndarray:
    """[terms + 1, kinds]: the weights that stay 0. The biases, which come last, never do."""
    unused = [[kind in limits and signal_of(name) not in limits[kind] for kind in kinds] for name in names]
    return np.array([*unused, [False] * len(kinds)])


def _bends(x: np.ndarray, rows: Rows, recipe: Recipe) -> list[Bend]:
    """One standard deviation from the human mean: few human texts lie beyond, so it means more there."""
    humans = x[rows.y == HUMAN]
    sides = ((i, recipe.bent[name]) for i, name in enumerate(recipe.features) if name in recipe.bent)
    return [(i, float(humans[:, i].mean() + side * humans[:, i].std()), side) for i, side in sides]


def fit_fusion(x: np.ndarray, rows: Rows, weight: np.ndarray, recipe: Recipe) -> tuple[Fusion, Calibration]:
    bends, least = _bends(x, rows, recipe), [recipe.least.get(name) for name in recipe.features]
    least += [*(least[i] and 0 for i, _, _ in bends), None]
    names = [*recipe.features, *(recipe.features[i] for i, _, _ in bends)]
    is_learned = np.isin([*names, ""], recipe.learned)
    centres = np.average(columns := terms(x, bends), 0, weight)
    is_switch = np.append(np.isin(columns, (0, 1)).all(0), False)  # it needs large weights, to turn kinds on and off
    centres = np.where(is_switch[:-1], centres.round(), centres)  # in its usual position, a switch pushes nothing
    scales = np.append(np.where(columns.std(0) > 1e-9, columns.std(0), 1), 1) * [np.sign(low or 1) for low in least]
    columns = np.column_stack([columns - centres, np.ones(len(x))]) / scales
    extremes = int(rows.words.min()), int(rows.words.max()) + 1
    grows = ~is_learned & recipe.by_kind & (len(rows) >= _FEWEST_ROWS_FOR_GROWTH)
    penalty = np.maximum(np.select([is_learned, is_switch], [_LEARNED_PENALTY, 0], _PENALTY), 1 / len(rows))
    rows = _merged(rows, recipe.by_kind)
    numbers, taught, taught_weight = _with_borrowed(rows, weight, recipe)
    kinds, classes = taught.classes()
    unused = _unused(names, kinds, recipe.limited if _are_minority(recipe.limited, rows) else {})
    found = fit_bounded(
        np.hstack([columns, columns[:, grows] * length(rows.words, extremes)[:, None]])[numbers],
        classes,
        taught_weight,
        np.concatenate([penalty[:-1], [0], penalty[grows]]),
        [*(low and abs(low) for low in least), *[None] * grows.sum()],
        tolerance=1e-8,
        unused=np.vstack([unused, unused[grows]]),
    )
    growth = np.zeros((len(scales), len(kinds)))
    growth[grows] = found[len(scales) :]
    fusion = Fusion(
        features=recipe.features,
        bends=bends,
        centres=centres.tolist(),
        extremes=extremes,
        kinds=kinds,
        weights=(found[: len(scales)] / scales[:, None]).tolist(),
        growth=(growth / scales[:, None]).tolist(),
    )
    left_out = recipe.uncalibrated if _are_minority(recipe.uncalibrated, rows) else ()
    raw, kept = fusion(x, rows.words), (rows.y == HUMAN) | ~np.isin(rows.kind, left_out)
    return fusion, calibrate(raw[kept], rows[kept], weight[kept], recipe.by_length, recipe.human_odds)


def out_of_fold(material: Material, recipe: Recipe) -> np.ndarray:
    """[texts, stages]. A fold without which a class would be missing is judged by the fit on everything."""
    rows, x, p = material.rows, material.x, np.zeros(len(material.rows))
    for used, judged in rows.splits():
        used = used if len(set(rows.y[used])) == 2 else used | judged
        fusion, calibration = fit_fusion(x[used], rows[used], rows[used].weights(), recipe)
        p[judged] = calibration.p_machine(fusion(x[judged], rows.words[judged]), rows.words[judged])
    return np.asarray(p[material.table])


def fit_head(material: Material, recipe: Recipe) -> FittedHead:
    by_stage, texts, long = out_of_fold(material, recipe), material.texts, long_texts(material.table)
    stages = settling_stages(recipe.stages, by_stage[long], texts[long], recipe.most_lost)
    fusion, calibration = fit_fusion(material.x, material.rows, material.rows.weights(), recipe)
    head = FusionHead(
        stages=stages,
        fusion=fusion,
        calibration=calibration,
        human_odds=recipe.human_odds,
        thresholds=thresholds(by_stage[:, -1], texts, True)
        + (thresholds(settled(by_stage, stages), texts, False) if len(stages) > 1 else []),
    )
    return FittedHead(head, recipe, material, by_stage)
